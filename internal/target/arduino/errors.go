package arduino

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/lazyregexp"
)

var (
	compileErrorPattern = lazyregexp.New(`(?m)^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*)`)
	// positionPattern matches a file and line in an include chain, an instantiation chain or a linker message.
	positionPattern      = lazyregexp.New(`(?m)(?:^|from |ld: )(/[^:\n]+):(\d+)[:,]`)
	missingHeaderPattern = lazyregexp.New(`^(\S.*): No such file or directory|^'(.+)' file not found`)
	linkErrorPattern     = lazyregexp.New(`(?:undefined reference to|multiple definition of|undefined symbol:|duplicate symbol) [^;\n]*`)

	avrPattern = lazyregexp.New(`^(?:avr|util)/|'(?:(?:PORT|DDR|PIN)[A-L]|TCCR\d[ABC]?|TIMSK\d?|TCNT\d|OCR\d[ABC]?|ADCSR[AB]|ADMUX|` +
		`SREG|TW[BCD]R|SP[CD]R|UCSR\d[ABC]|EIMSK|EICRA|PCICR|MCUSR|WDTCSR|\w+_vect)'`)
)

// unsupportedHeaders match the headers of the chips' own cores that the host core does not have.
var unsupportedHeaders = []struct {
	feature string
	pattern lazyregexp.Pattern
}{
	{"Bluetooth", lazyregexp.New(`(?i)^(?:ble|nimble|bluetooth|btstack|esp_(?:bt|gap|gatt|a2dp))`)},
	{"audio", lazyregexp.New(`(?i)i2s|^(?:PWMAudio|PDM)\.h`)},
	{"inbound network traffic", lazyregexp.New(`(?i)^(?:(?:ESP)?Async(?:TCP|UDP|WebServer)|esp_?now|lwip/|Update(?:r)?\.h)`)},
	{"the Pico SDK or PIO", lazyregexp.New(`^(?:hardware|pico)/|\.pio\.h$`)},
	{"the chip's own SDK", lazyregexp.New(`^(?:esp[_3]|(?:driver|soc|hal|rom|freertos|mbedtls|xtensa|sha|hwcrypto|libb64)/|Hash\.h|WiFiProv|nvs|ets_|osapi|core_esp8266)`)},
}

const stubHint = "to supply a stub, put a header of that name in a directory, and add `library DIR` to the scenario or pass --library DIR to run"

// diagnoseError converts the output of a failed compiler or linker to a diagnostic about its first error.
func (b *builder) diagnoseError(err error) error {
	failure, ok := errors.AsType[toolError](err)
	if !ok {
		return err
	}
	output := failure.output
	match := compileErrorPattern().FindStringSubmatchIndex(output)
	if match == nil || linkErrorPattern().MatchString(output) {
		return b.diagnoseLinkError(output)
	}
	line, _ := strconv.Atoi(output[match[4]:match[5]])
	pos := diag.Pos{File: filepath.Clean(output[match[2]:match[3]]), Line: line}
	message := output[match[6]:match[7]]
	text, hasDetail := b.annotateMessage(message)

	// An error within a library is reported at the project's line that leads to it, if there is one.
	if projectPos, ok := b.findProjectPosition(output[:match[0]]); ok && !b.project.hasCodeFile(pos.File) {
		text = fmt.Sprintf("%s:%d: %s", filepath.Base(pos.File), pos.Line, text)
		pos = projectPos
	}
	pos.File = shortenPath(pos.File)
	diagnostic := pos.Errorf("%s", text)
	if hasDetail {
		diagnostic.Detail = formatDetail(output[match[1]:])
	}
	return diagnostic
}

// annotateMessage adds the cause and the fix to a compiler message, and reports whether the compiler's notes are relevant.
func (b *builder) annotateMessage(message string) (text string, hasDetail bool) {
	const avrHint = "the code is specific to an AVR; build it for its board, and run the .elf file instead"
	match := missingHeaderPattern().FindStringSubmatch(message)
	if match == nil {
		if avrPattern().MatchString(message) {
			return message + ": " + avrHint, false
		}
		return message, true
	}
	header := match[1] + match[2]
	if avrPattern().MatchString(header) {
		return fmt.Sprintf("%s is not available: %s", header, avrHint), false
	}
	for _, row := range unsupportedHeaders {
		if row.pattern().MatchString(header) {
			return fmt.Sprintf("%s is not supported, because a host build does not have %s; %s", header, row.feature, stubHint), false
		}
	}
	var directories []string
	for _, directory := range slices.Concat(b.projectDirectories, b.searchPath) {
		directories = append(directories, shortenPath(directory))
	}
	return fmt.Sprintf("%s is not in the project or in any library; install its library, "+
		"or name its directory with `library DIR` or --library DIR; searched %s",
		header, strings.Join(directories, ", ")), false
}

func (b *builder) diagnoseLinkError(output string) error {
	match := linkErrorPattern().FindStringIndex(output)
	if match == nil {
		diagnostic := diag.Pos{File: shortenPath(b.project.directory)}.Errorf("%s failed", b.command[0])
		diagnostic.Detail = formatDetail(output)
		return diagnostic
	}
	pos, ok := b.findProjectPosition(output[:match[0]])
	if !ok {
		pos.File = b.project.directory
	}
	pos.File = shortenPath(pos.File)
	return pos.Errorf("cannot link the sketch: %s", output[match[0]:match[1]])
}

// appendDiagnostics adds diagnostics to the detail of err, since a setting that was not applied may be its cause.
func appendDiagnostics(err error, diagnostics []diag.Diagnostic) error {
	diagnostic, ok := errors.AsType[diag.Diagnostic](err)
	if !ok {
		return err
	}
	for _, other := range diagnostics {
		diagnostic.Detail += formatDetail(other.Error())
	}
	return diagnostic
}

// findProjectPosition returns the first position in output that is in one of the project's files.
func (b *builder) findProjectPosition(output string) (diag.Pos, bool) {
	for _, match := range positionPattern().FindAllStringSubmatch(output, -1) {
		if path := filepath.Clean(match[1]); b.project.hasCodeFile(path) {
			line, _ := strconv.Atoi(match[2])
			return diag.Pos{File: path, Line: line}, true
		}
	}
	return diag.Pos{}, false
}

// formatDetail returns the first lines of output, as the Detail of a diagnostic.
func formatDetail(output string) string {
	const maxLineCount, maxLineLength = 8, 200
	var detail strings.Builder
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range lines[:min(len(lines), maxLineCount)] {
		detail.WriteString("    " + diag.Sanitize(strings.ReplaceAll(line[:min(len(line), maxLineLength)], "\t", " ")) + "\n")
	}
	return detail.String()
}
