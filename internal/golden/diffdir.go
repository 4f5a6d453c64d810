package golden

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"oledsnake/internal/asset/export"
	"oledsnake/internal/safefile"
	"oledsnake/internal/source/goldenfile"
)

// Each PNG stores its golden's path in a tEXt chunk. The chunk identifies the files that oledsnake wrote, so that
// several checks can share one directory.
const (
	goldenPathChunk = "tEXt" + "oledsnake golden\x00" // the chunk's type and its keyword
	pngHeadSize     = 33                              // the signature and the IHDR chunk, which come first
	wordSize        = 4                               // size of a chunk's length, type and checksum fields
)

// WriteDifferences writes a PNG of each difference into dir. It first removes the images of earlier runs whose
// goldens are in this report or no longer exist.
func (rep *Report) WriteDifferences(dir string, guard *safefile.Guard) error {
	directory := diffDirectory{path: strings.TrimSuffix(dir, separator) + separator, guard: guard}
	if rep.hasChanges() {
		if err := safefile.MakeParentDirectory(directory.path); err != nil {
			return err
		}
	}
	directory.resolvedPath = safefile.ResolveDirectory(directory.path)
	if err := directory.removeStaleImages(rep.results); err != nil {
		return err
	}
	var firstErr error
	var once sync.Once
	runInParallel(context.Background(), rep.results, func(r *result) {
		if err := directory.writeImages(r); err != nil {
			once.Do(func() { firstErr = err })
		}
	})
	return firstErr
}

func (rep *Report) hasChanges() bool { return len(groupChanges(rep.results...)) > 0 }

// diffDirectory is the output directory of --diff-dir.
type diffDirectory struct {
	path         string // with a separator at its end
	resolvedPath string // the result of resolveDirectory
	guard        *safefile.Guard
}

// normalizeGoldenPath returns the canonical path of golden, relative to the directory.
func (d diffDirectory) normalizeGoldenPath(golden string) string {
	dir, name := filepath.Split(golden)
	path := filepath.Join(safefile.ResolveDirectory(dir), name)
	if relative, err := filepath.Rel(d.resolvedPath, path); err == nil {
		return relative
	}
	return path // on another drive
}

func (d diffDirectory) isGoldenMissing(goldenPath string) bool {
	if !filepath.IsAbs(goldenPath) {
		goldenPath = filepath.Join(d.resolvedPath, goldenPath)
	}
	_, err := os.Stat(goldenPath)
	return errors.Is(err, fs.ErrNotExist)
}

func (d diffDirectory) removeStaleImages(results []*result) error {
	entries, _ := os.ReadDir(d.path) // a missing directory has no stale images
	if len(entries) == 0 {
		return nil
	}
	checked := map[string]bool{}
	for _, r := range results {
		checked[d.normalizeGoldenPath(r.goldenPath)] = true
	}
	for _, entry := range entries {
		path := d.path + entry.Name()
		goldenPath, found := readGoldenPath(path)
		if found && (checked[goldenPath] || d.isGoldenMissing(goldenPath)) {
			if err := d.guard.Remove(path, safefile.PNG); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d diffDirectory) writeImages(r *result) error {
	for _, f := range r.failures {
		if f.change == nil {
			continue
		}
		var encoded bytes.Buffer
		if err := export.EncodePNG(&encoded, f.change.difference.SideBySide()); err != nil {
			return err
		}
		writeContent := func(w io.Writer) error {
			return writeWithGoldenPath(w, encoded.Bytes(), d.normalizeGoldenPath(r.goldenPath))
		}
		if err := d.guard.Write(d.path+formatImageName(r.goldenPath, f.change.frame), safefile.PNG, writeContent); err != nil {
			return err
		}
	}
	return nil
}

// imageNamePattern matches the results of formatImageName. An image that the user has renamed is never removed.
const imageNamePattern = "*.*.????????.png"

// formatImageName returns a portable file name. The hash distinguishes names that are equal after sanitizing.
func formatImageName(golden, frame string) string {
	hash := fnv.New32a()
	_, _ = fmt.Fprint(hash, golden, "\x00", frame)
	stem := strings.TrimSuffix(filepath.Base(golden), goldenfile.Extension)
	return fmt.Sprintf("%s.%s.%08x.png", sanitizeFileName(stem), sanitizeFileName(frame), hash.Sum32())
}

func sanitizeFileName(text string) string {
	const maxLength = 28 // in runes, so that two such parts fit the 255-byte limit on file names
	name := []rune(text)
	name = name[:min(len(name), maxLength)]
	for i, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' {
			name[i] = '_'
		}
	}
	return string(name)
}

// writeWithGoldenPath writes the encoded PNG, with a tEXt chunk that stores goldenPath.
func writeWithGoldenPath(w io.Writer, encoded []byte, goldenPath string) error {
	chunk := []byte(goldenPathChunk + url.QueryEscape(goldenPath))
	out := bytes.Clone(encoded[:pngHeadSize])
	out = binary.BigEndian.AppendUint32(out, uint32(len(chunk)-wordSize))
	out = append(out, chunk...)
	out = binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(chunk))
	out = append(out, encoded[pngHeadSize:]...)
	_, err := w.Write(out)
	return err
}

// readGoldenPath returns the golden path stored in the PNG at path, if oledsnake wrote that file.
func readGoldenPath(path string) (goldenPath string, found bool) {
	if matched, _ := filepath.Match(imageNamePattern, filepath.Base(path)); !matched {
		return "", false
	}
	head, err := safefile.ReadHead(path, headSize)
	if err != nil || len(head) < pngHeadSize+wordSize {
		return "", false
	}
	size := wordSize + int64(binary.BigEndian.Uint32(head[pngHeadSize:]))
	chunk := head[pngHeadSize+wordSize:]
	text, found := bytes.CutPrefix(chunk[:min(size, int64(len(chunk)))], []byte(goldenPathChunk))
	goldenPath, err = url.QueryUnescape(string(text))
	return goldenPath, found && err == nil
}
