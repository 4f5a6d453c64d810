package arduino

import (
	"debug/elf"
	"debug/macho"
	"fmt"
	"strings"

	"oledsnake/internal/lazyregexp"

	"github.com/ianlancetaylor/demangle"
)

// hostSymbolPattern matches the functions of the host's C and C++ libraries that reach its files, network,
// clock, entropy, processes or threads.
var hostSymbolPattern = lazyregexp.New(`^(?:__)?(?:` +
	`(?:f|fre|p|dl)?open(?:at|dir)?|creat|scandir|glob|n?ftw|tmpfile|tmpnam|tempnam|mk(?:o?s|d)temps?|realpath|getcwd|shm_open|[lf]?x?stat(?:at|vfs|fs)?|access|readlink|` +
	`remove|rename(?:at)?|unlink(?:at)?|(?:sym)?link|(?:mk|rm|ch)dir|mkfifo|truncate|chmod|chown|utimes?|` +
	`socket(?:pair)?|connect|bind|getaddrinfo|gethostby\w+|getnameinfo|gethostname|getifaddrs|uname|` +
	`getchar|(?:isoc\d+_)?scanf|ftime|times|getrusage|sysinfo|alarm|timer(?:fd)?_create|clock_nanosleep|p?select|p?poll|` +
	`system|v?fork|exec[lv]p?e?|posix_spawnp?|kill|syscall|pthread_create|thrd_create|getpid|getrandom|getentropy|arc4random\w*` +
	`)(?:64)?(?:_2)?$|basic_filebuf|basic_[io]?fstream|filesystem|random_device|_M_start_thread`)

// checkImports refuses an executable that calls a function of hostSymbolPattern(). It detects unintended calls,
// and is not a sandbox.
func checkImports(executable string) error {
	symbols, err := listImports(executable)
	for _, symbol := range symbols {
		if hostSymbolPattern().MatchString(symbol) {
			return fmt.Errorf("the sketch or one of its libraries calls %s, which would use the host's files, network, clock or threads; "+
				"use LittleFS, Serial, WiFiClient, millis or xTaskCreate, or exclude the call with #ifndef OLEDSNAKE", demangle.Filter(symbol, demangle.NoParams))
		}
	}
	return err
}

// listImports returns the undefined symbols of an ELF or Mach-O executable.
func listImports(executable string) (names []string, err error) {
	if file, err := macho.Open(executable); err == nil {
		defer file.Close()
		symbols, err := file.ImportedSymbols()
		for _, symbol := range symbols {
			name, _, _ := strings.Cut(strings.TrimPrefix(symbol, "_"), "$")
			names = append(names, name)
		}
		return names, err
	}
	file, err := elf.Open(executable)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	symbols, err := file.ImportedSymbols()
	for _, symbol := range symbols {
		names = append(names, symbol.Name)
	}
	return names, err
}
