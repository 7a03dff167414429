# SPDX-License-Identifier: Apache-2.0
# Part of ./dev: installs what is missing, at the versions in cmake/packages.

# need_system COMMAND PACKAGE...: installs Debian packages if the command fails.
need_system() {
  eval "$1" >/dev/null 2>&1 && return
  shift
  command -v apt-get >/dev/null || fail "install $* with your system's package manager, then run this again."
  local sudo=
  [[ $EUID == 0 ]] || sudo=sudo
  echo "dev: installing $* with ${sudo:+sudo }apt-get"
  $sudo apt-get -qq update
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "$@" >/dev/null
}

# pip_in FOLDER ARGUMENT...: pip install, into that environment.
pip_in() {
  "$1/bin/python" -m pip --quiet --disable-pip-version-check install --constraint cmake/packages/python.txt "${@:2}"
}

# need_venv FOLDER ARGUMENT...: a Python environment into which pip has installed these, made by $venv_python or python3.
need_venv() {
  local recipe
  recipe=$(echo "${@:2}" | cat - pyproject.toml cmake/packages/python.txt | cksum)
  [[ $recipe == $(cat "$1/recipe" 2>/dev/null) ]] && return
  need_system "python3 -c 'import ensurepip'" python3 python3-venv
  echo "dev: installing Python packages into $1"
  "${venv_python:-python3}" -m venv "$1"
  pip_in "$1" --upgrade pip
  pip_in "$@"
  echo "$recipe" >"$1/recipe"
}

# The clients that download from conda-forge, and NumPy's source.
need_installer() {
  need_venv "$cache/installer" py-rattler unearth
}

# need_conda FOLDER NAME: the packages of conda-forge that cmake/packages/NAME.txt lists.
need_conda() {
  local list=cmake/packages/$2.txt
  cmp -s "$list" "$1/$2.txt" && return
  need_installer
  echo "dev: installing $list from conda-forge into $1"
  "$cache/installer/bin/python" cmake/conda_environment.py "$1" $(grep -v '^#' "$list")
  cp "$list" "$1"
}

need_tools() {
  need_system "command -v g++" g++
  need_installer
  need_conda "$tools" tools
}

# In the checkout, since the wheel installs its files among those of the itk package.
need_python() {
  need_venv build/venv --group dev
}
