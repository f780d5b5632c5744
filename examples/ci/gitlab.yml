# For a game's .gitlab-ci.yml. Set the project's variable GLITCHWATCH_ARCHIVE to where you keep the
# archive that tools/package.sh made.
glitchwatch:
  image: debian:12
  before_script:
    - apt-get update && apt-get install -y curl xvfb libgl1-mesa-dri make
    - curl --fail --location "$GLITCHWATCH_ARCHIVE" | tar -xz -C /opt
    - export PATH="/opt/glitchwatch/bin:$PATH"
    - make
  script:
    - >
      glitchwatch watch --headless --suite qa/suite.ini -m qa/game.gwm
      --known qa/known_bugs.ini --tag "build=$CI_COMMIT_SHORT_SHA" -o results
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: results/junit.xml
