# shellcheck shell=bash
# Installs dependencies and builds the project. The other scripts source this.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${OFFLOADCC_BUILD_DIR:-$root/build}
venv=$build/venv

# Installs those of the named Debian packages that are missing.
install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  # An unrelated source that fails to update must not stop the installation.
  "${as_root[@]}" apt-get update -qq || true
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"; then
    echo "These Debian 12 packages are needed and could not be installed:" >&2
    printf '  %s\n' "${missing[@]}" >&2
    exit 1
  fi
}

# Installs what it takes to build offloadcc and to run its programs.
install_toolchain() {
  install_packages ccache clang-22 cmake g++ libclang-22-dev libclang-cpp22-dev \
    libomp-22-dev lld-22 llvm-22-dev ninja-build ocl-icd-opencl-dev \
    opencl-c-headers pocl-opencl-icd
}

# Makes $venv hold tools/requirements.txt.
install_python_packages() {
  local wanted=$root/tools/requirements.txt installed=$venv/requirements.txt
  install_packages ca-certificates python3-dev python3-venv
  cmp -s "$wanted" "$installed" && return
  python3 -m venv --clear "$venv"
  if ! "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$wanted"; then
    echo "These Python packages are needed and could not be installed:" >&2
    sed -n 's/^[a-z]/  &/p' "$wanted" >&2
    exit 1
  fi
  cp "$wanted" "$installed"
}

# Installs a package of conda-forge into a folder.
install_from_conda_forge() {
  if ! micromamba create --yes --quiet --prefix "$1" --channel conda-forge "$2"; then
    echo "$2 is needed, and micromamba could not install it from conda-forge." >&2
    exit 1
  fi
}

# Installs all that the tests and the linters need.
install_test_tools() {
  install_toolchain
  install_packages binutils-aarch64-linux-gnu clang-format-22 clang-tidy-22 csmith dpkg-dev file \
    gdb libboost-dev libc6-dev-arm64-cross libclang-rt-22-dev libcsmith-dev libeigen3-dev \
    libgcc-12-dev-arm64-cross libglm-dev libgmock-dev libgtest-dev libopenmpi-dev llvm-22-tools make \
    mesa-opencl-icd oclgrind openmpi-bin pkgconf qemu-user shellcheck spirv-tools
  install_python_packages
  # Debian's PoCL takes no SPIR-V.
  [[ -e $build/spirv-driver/etc/OpenCL/vendors/pocl.icd ]] ||
    install_from_conda_forge "$build/spirv-driver" pocl-cpu=7.1
  # The language OFFLOAD is also tested with a newer CMake than Debian's.
  [[ -x $build/cmake4/bin/cmake ]] || install_from_conda_forge "$build/cmake4" cmake=4.4
}

# Builds into $build. The arguments go to CMake.
build_project() {
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=Release -DOFFLOADCC_UNITY_BUILD=ON \
    -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
    -DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "$@"
  cmake --build "$build" --parallel "$(nproc)"
}
