// Package arduino compiles an ESP32, ESP8266 or Pico sketch for the host, and runs it as an mcu.MCU.
//
//	project.go, platformio.go    find the sources, the board and the flags
//	ini.go, source_filter.go     read PlatformIO's syntax, with build_flags.go
//	prototypes.go                joins the .ino tabs into one C++ file
//	libraries.go, includes.go    resolve each #include to a library; library_json.go has PlatformIO's layout
//	build.go, compiler_flags.go  decide what to compile, and how
//	compiler.go, cache.go        compile and link, reusing every output whose inputs are unchanged
//	u8g2.go                      shortens the one header that takes seconds to parse
//	errors.go, imports.go        diagnose a failed build; refuse code that would reach the host
//	mcu.go, flash.go             run the executable
//	symbols.go                   maps its addresses to source lines
//
// The C++ files in core/ implement the Arduino API as a client of the pin protocol of package
// process. They define how much virtual time each operation takes, and model no device.
//
// # Extensions of the pin protocol
//
//	opcode              a     payload                 result            reply payload
//	128 SetLocation     loop  u64 return addresses
//	129 Warn                  cause, newline, fix
//	130 WriteSerial           bytes
//	131 ReadEEPROM                                                      the whole EEPROM
//	132 WriteEEPROM           bytes from address 0
//	133 StatFile              file request            size or kind
//	134 ReadFile              file request                              count bytes from offset
//	135 WriteFile       mode  file request            1, or 0 if full
//	136 RemoveFile            file request            1, or 0 if absent
//	137 ListDirectory         file request                              the path of entry offset
//	138 SwapRTCMemory         bytes                                     the previous bytes
//
// A file request is a u32 offset, a u32 count, a NUL-terminated path, and the data to write.
// A listing with a count of 1 is recursive.
package arduino
