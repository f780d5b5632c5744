#!/usr/bin/env bash
# run_pytest.sh PYTHON ARGS...: prefers the developers' Python, which has what the other one's tests skip.
set -euo pipefail
python=$(dirname "${BASH_SOURCE[0]}")/../../.envs/dev/bin/python3
[[ -x $python ]] || python=$1
exec "$python" -B -m pytest -q -rs -p no:cacheprovider "${@:2}"
