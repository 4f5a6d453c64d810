package arduino

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"oledsnake/internal/ctext"
	"oledsnake/internal/lazyregexp"
)

// u8g2Headers declare a class for each of thousands of displays, which takes the compiler seconds to parse.
// A source file gets copies that have only the classes that it can name.
var u8g2Headers = []string{"U8x8lib.h", "U8g2lib.h"}

var (
	u8g2NamePattern  = lazyregexp.New(`U8[GX][28]_\w*`)
	u8g2ClassPattern = lazyregexp.New(`^class (U8G2_\w+|U8X8_\w+) : public (?:U8G2|U8X8) \{\s*$`)
)

// findU8g2Names returns the identifiers in text that may name a display class, or be pasted into such a name.
func findU8g2Names(text []byte) []string {
	if !bytes.Contains(text, []byte("U8G2_")) && !bytes.Contains(text, []byte("U8X8_")) {
		return nil
	}
	return u8g2NamePattern().FindAllString(string(ctext.MaskComments(text)), -1)
}

// trimU8g2Header returns header without the display classes that start with none of names. Line numbers are preserved.
func trimU8g2Header(header []byte, names []string) []byte {
	var trimmed []byte
	isRemoving := false
	for line := range bytes.Lines(header) {
		if bytes.HasPrefix(line, []byte("class ")) {
			match := u8g2ClassPattern().FindSubmatch(line)
			isRemoving = match != nil && !slices.ContainsFunc(names, func(name string) bool { return bytes.HasPrefix(match[1], []byte(name)) })
		}
		if !isRemoving {
			trimmed = append(trimmed, line...)
			continue
		}
		trimmed = append(trimmed, '\n')
		isRemoving = !bytes.HasPrefix(line, []byte("};"))
	}
	return trimmed
}

// listU8g2Flags returns the flags that substitute the trimmed headers, if u includes any.
func (b *builder) listU8g2Flags(u *unit) (flags []string, err error) {
	var headers []string
	for _, name := range u8g2Headers {
		if index := slices.IndexFunc(u.headers, func(path string) bool { return filepath.Base(path) == name }); index >= 0 {
			headers = append(headers, u.headers[index])
		}
	}
	if len(headers) == 0 {
		return nil, nil
	}
	names := findU8g2Names(fmt.Append(nil, u.flags.macros))
	for _, path := range append([]string{u.source}, u.headers...) {
		if !isWithin(path, filepath.Dir(headers[0])) || b.project.hasCodeFile(path) && !slices.Contains(headers, path) {
			text, _ := os.ReadFile(path)
			names = append(names, findU8g2Names(text)...)
		}
	}
	files := map[string]string{}
	for _, path := range headers {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[filepath.Base(path)] = fmt.Sprintf("#line 1 %s\n%s", ctext.Quote(path), trimU8g2Header(text, names))
	}
	directory, err := b.cache.storeFiles(files)
	flags = []string{"-I", directory}
	// The library's own sources would find the original beside them, so its include guard must be defined first.
	if filepath.Dir(u.source) == filepath.Dir(headers[0]) {
		flags = append(flags, "-include", filepath.Join(directory, filepath.Base(headers[len(headers)-1])))
	}
	return flags, err
}
