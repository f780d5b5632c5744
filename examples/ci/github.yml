# For a game's repository, as .github/workflows/glitchwatch.yml. Set the repository's variable
# GLITCHWATCH_ARCHIVE to where you keep the archive that tools/package.sh made.
name: glitchwatch
on:
  pull_request:
  schedule:
    - cron: "0 2 * * *"

jobs:
  play:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Install
        env:
          ARCHIVE: ${{ vars.GLITCHWATCH_ARCHIVE }}
        run: |
          sudo apt-get update && sudo apt-get install -y xvfb libgl1-mesa-dri
          curl --fail --location "$ARCHIVE" | tar -xz -C "$RUNNER_TEMP"
          echo "$RUNNER_TEMP/glitchwatch/bin" >> "$GITHUB_PATH"
      - name: Build the game
        run: make
      - name: Play
        run: >
          glitchwatch watch --headless --suite qa/suite.ini -m qa/game.gwm
          --known qa/known_bugs.ini --tag "build=$GITHUB_SHA" -o results
      - if: always()
        run: cat results/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: glitchwatch
          path: results
