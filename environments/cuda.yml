# The CUDA build: environment.yml with CUDA's LibTorch. Needs NVIDIA driver 580 or later.
name: glitchwatch-cuda
channels: [conda-forge, nodefaults]
dependencies:
  - gcc=15.3
  - gxx=15.3
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - pkg-config=0.29
  - libtorch=2.10=cuda130_mkl*
  - libopencv=4.13=headless*
  - ffmpeg=8.1=gpl*
  - libgrpc=1.80
  - libprotobuf=6.33
  - libabseil=20260107
  - libarchive=3.8
  - libjpeg-turbo=3
  - libpng=1.6
  - prometheus-cpp=1.3
  - openssl=3
  - zlib=1.3
  - cli11=2.7
  - nlohmann_json=3.12
  - gtest=1.18
  - cuda-version=13.0
  - cuda-nvcc-tools
  - cuda-nvcc-impl
  - cuda-cudart-dev
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - libcublas-dev
  - libcusparse-dev
  - libcusolver-dev
