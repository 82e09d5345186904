packages:
  - deploy
  - packages/*
  - services/*
  - test

allowBuilds:
  cpu-features: false
  esbuild: false
  koffi: false
  protobufjs: false
  ssh2: false

minimumReleaseAgeExclude:
  - zod@4.7.2

supportedArchitectures:
  os: [linux]
  cpu: [x64, arm64]
  libc: [glibc]
