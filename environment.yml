# The CPU build. tools/environments/cuda.yml is the same with CUDA's LibTorch.
name: glitchwatch
channels: [conda-forge, nodefaults]
dependencies:
  - gcc=15.3
  - gxx=15.3
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - pkg-config=0.29
  - libtorch=2.10=cpu_mkl*
  - libopencv=4.13=headless*
  - ffmpeg=8.1=gpl*
  - libgrpc=1.80
  - libprotobuf=6.33
  - libabseil=20260107
  - libgl-devel=1.7
  - sdl2=2
  - sdl3=3
  - vulkan-headers=1.3
  - libxcb=1.17
  - libnghttp2-static=1.68
  - mbedtls=3.6
  - libhwy=1.4
  - libarchive=3.8
  - libjpeg-turbo=3
  - libpng=1.6
  - prometheus-cpp=1.3
  - openssl=3
  - libcurl=8
  - icu=78
  - zlib=1.3
  - libsqlite=3
  - cli11=2.7
  - nlohmann_json=3.12
  - gtest=1.18
  - python=3.14
  - pytest=8
