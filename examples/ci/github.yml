# For a game's repository, as .github/workflows/glitchwatch.yml, once the folder that
# `glitchwatch init` made is committed. Set the repository's variable GLITCHWATCH_ARCHIVE to where
# you keep the archive that tools/package.sh made.
name: glitchwatch
on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "0 2 * * *"
# Two runs at once on one branch would each start from the same history.
concurrency: glitchwatch-${{ github.ref }}

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - name: Install
        env:
          ARCHIVE: ${{ vars.GLITCHWATCH_ARCHIVE }}
        run: |
          sudo apt-get update && sudo apt-get install -y xvfb libgl1-mesa-dri
          curl --fail --location "$ARCHIVE" | tar -xz -C "$RUNNER_TEMP"
          echo "$RUNNER_TEMP/glitchwatch/bin" >> "$GITHUB_PATH"
      - name: Build the game
        run: make
      # Only main saves its history, so a pull request starts from main's latest.
      - uses: actions/cache/restore@v4
        with:
          path: glitchwatch/history.sqlite
          key: glitchwatch-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: glitchwatch-
      - run: glitchwatch check
      - if: always() && github.event_name != 'pull_request'
        uses: actions/cache/save@v4
        with:
          path: glitchwatch/history.sqlite
          key: glitchwatch-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        run: cat glitchwatch/results/latest/summary.md >> "$GITHUB_STEP_SUMMARY"
      # To review it, unpack this into the folder glitchwatch of a checkout.
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: glitchwatch
          path: |
            glitchwatch/results/latest
            glitchwatch/history.sqlite
