# .ci/release runs this, after it has put the manual, man pages, completions and Debian's files in build/.
version: 2
project_name: oledsnake

builds:
  - main: ./cmd/oledsnake
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: ["-s -w"]
    targets:
      - linux_amd64_v1
      - linux_arm64
      - linux_arm_6
      - linux_386
      - darwin_amd64_v1
      - darwin_arm64
      - windows_amd64_v1
      - windows_arm64
    hooks:
      pre: go run ./tools/notices {{ .Os }} {{ .Arch }} build/{{ .Os }}_{{ .Arch }}/THIRD-PARTY-LICENSES.txt

snapshot:
  version_template: "{{ .Env.VERSION }}"

archives:
  - wrap_in_directory: true
    format_overrides:
      - goos: windows
        formats: [zip]
    builds_info: &owner { owner: root, group: root }
    files:
      - { src: build/manual, dst: ., info: *owner }
      - { src: "build/{{ .Os }}_{{ .Arch }}/THIRD-PARTY-LICENSES.txt", strip_parent: true, info: *owner }

nfpms:
  - formats: [deb]
    maintainer: "{{ .Env.MAINTAINER }}"
    section: electronics
    priority: optional
    description: |-
      Snake game and test bench on an emulated 128x64 OLED
      oledsnake draws a small monochrome OLED panel in the terminal, and plays
      Snake on it.

      The same panel lays out screens with no hardware, compiles them to C or
      Python, and runs AVR and STM32 firmware, Arduino sketches and MicroPython
      scripts. Any of these can be compared with golden frames in a test.
    contents:
      - { src: build/man/*.1.gz, dst: /usr/share/man/man1/ }
      - { src: build/completions/oledsnake.bash, dst: /usr/share/bash-completion/completions/oledsnake }
      - { src: build/completions/oledsnake.zsh, dst: /usr/share/zsh/vendor-completions/_oledsnake }
      - { src: build/completions/oledsnake.fish, dst: /usr/share/fish/vendor_completions.d/oledsnake.fish }
      - { src: build/manual, dst: /usr/share/doc/oledsnake, type: tree }
      - { src: build/debian/*, dst: /usr/share/doc/oledsnake/ }
      - { src: build/lintian-overrides, dst: /usr/share/lintian/overrides/oledsnake }
      - { src: "build/{{ .Os }}_{{ .Arch }}/THIRD-PARTY-LICENSES.txt", dst: /usr/share/doc/oledsnake/ }

changelog:
  disable: true
