# For a game's .gitlab-ci.yml, once the folder that `glitchwatch init` made is committed. It plays the
# tests on two machines, and joins their results. Set the project's variable GLITCHWATCH_ARCHIVE to
# where you keep the archive that tools/package.sh made.
workflow:
  rules:
    - if: $CI_MERGE_REQUEST_ID || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

.glitchwatch:
  image: debian:12
  before_script:
    - apt-get update && apt-get install -y curl git xvfb libgl1-mesa-dri make
    - curl --fail --location "$GLITCHWATCH_ARCHIVE" | tar -xz -C /opt
    - export PATH="/opt/glitchwatch/bin:$PATH"

play:
  extends: .glitchwatch
  parallel: 2
  script:
    - make
    # The next job gives the verdict, and fails if a shard is missing.
    - glitchwatch check --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" -o "shards/$CI_NODE_INDEX" || true
  artifacts:
    paths: [shards]

check:
  extends: .glitchwatch
  needs: [play]
  resource_group: glitchwatch-$CI_COMMIT_REF_SLUG
  # A merge request starts from the default branch's history. For that, turn off the project's
  # setting "Use separate caches for protected branches".
  cache:
    key: glitchwatch-$CI_COMMIT_REF_SLUG
    fallback_keys: [glitchwatch-$CI_DEFAULT_BRANCH]
    paths: [glitchwatch/history.sqlite]
    when: always
  script:
    - glitchwatch check --join shards
  # To review it, unpack this into a checkout.
  artifacts:
    when: always
    paths: [glitchwatch/results/latest, glitchwatch/history.sqlite]
    reports:
      junit: glitchwatch/results/latest/junit.xml
