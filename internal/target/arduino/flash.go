package arduino

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/target/process"
)

const (
	// flashCapacity is the maximum total size of the files, in bytes: that of the largest common flash chip.
	flashCapacity = 16 << 20
	// entrySize is the space that each file or directory takes besides its content.
	entrySize = 256
)

// The results of opStatFile, other than a size.
const (
	statMissing   = math.MaxUint32
	statDirectory = math.MaxUint32 - 1
)

// The modes of opWriteFile.
const (
	writeOverwrite = iota
	writeTruncate
	writeDirectory
)

// flash holds the sketch's files, whose paths start with a slash, and its preferences, whose paths do not.
// It is never written to the host.
type flash struct {
	entries  map[string]*flashEntry
	usedSize int
	// listings has the sorted results of listDirectory since an entry was last added or removed.
	listings map[listingKey][]string
}

type listingKey struct {
	path        string
	isRecursive bool
}

type flashEntry struct {
	isDirectory bool
	content     []byte
}

// loadFlash returns a flash that has a copy of the files under dataDirectory.
func loadFlash(dataDirectory string) (*flash, error) {
	f := &flash{entries: map[string]*flashEntry{"/": {isDirectory: true}}, listings: map[listingKey][]string{}}
	paths, err := listFiles(dataDirectory, true)
	for _, hostPath := range paths {
		info, err := os.Stat(hostPath)
		if err == nil && info.Size() > int64(flashCapacity-f.usedSize-entrySize) {
			return nil, fmt.Errorf("%s exceeds the flash capacity of %d MiB", shortenPath(dataDirectory), flashCapacity>>20)
		}
		content, err := os.ReadFile(hostPath)
		if err != nil {
			return nil, fmt.Errorf("cannot read the data directory: %w", err)
		}
		f.writeFile(fileRequest{path: filepath.ToSlash(hostPath[len(dataDirectory):]), data: content})
	}
	return f, err
}

// fileRequest is the payload of a file opcode.
type fileRequest struct {
	offset, count int64
	path          string
	data          []byte
	mode          uint8
}

// adaptFileHandler returns a handler that decodes a file request for handle.
func adaptFileHandler(handle func(fileRequest) process.Reply) func(process.Request) process.Reply {
	return func(request process.Request) process.Reply {
		const headerSize = 8
		if len(request.Payload) < headerSize {
			return process.Reply{}
		}
		name, data, _ := bytes.Cut(request.Payload[headerSize:], []byte{0})
		return handle(fileRequest{
			offset: int64(binary.LittleEndian.Uint32(request.Payload)),
			count:  int64(binary.LittleEndian.Uint32(request.Payload[4:])),
			path:   path.Clean(string(name)),
			data:   data,
			mode:   request.A,
		})
	}
}

func (f *flash) statFile(request fileRequest) process.Reply {
	switch entry := f.entries[request.path]; {
	case entry == nil:
		return process.Reply{Result: statMissing}
	case entry.isDirectory:
		return process.Reply{Result: statDirectory}
	default:
		return process.Reply{Result: uint32(len(entry.content))}
	}
}

func (f *flash) readFile(request fileRequest) process.Reply {
	entry := f.entries[request.path]
	if entry == nil {
		return process.Reply{}
	}
	size := int64(len(entry.content))
	return process.Reply{Payload: entry.content[min(request.offset, size):min(request.offset+request.count, size)]}
}

// writeFile also creates the parent directories.
func (f *flash) writeFile(request fileRequest) process.Reply {
	entry := f.entries[request.path]
	if entry != nil && request.mode == writeTruncate {
		f.usedSize -= len(entry.content)
		entry.content = nil
	}
	growth := request.offset + int64(len(request.data))
	if entry != nil {
		growth = max(0, growth-int64(len(entry.content)))
	}
	if int64(f.usedSize)+growth+entrySize > flashCapacity {
		return process.Reply{}
	}
	for name := request.path; name != "." && f.entries[name] == nil; name = path.Dir(name) {
		f.entries[name] = &flashEntry{isDirectory: name != request.path || request.mode == writeDirectory}
		f.usedSize += entrySize
		clear(f.listings)
	}
	if entry = f.entries[request.path]; entry == nil {
		return process.Reply{}
	}
	f.usedSize += int(growth)
	entry.content = append(entry.content, make([]byte, growth)...)
	copy(entry.content[request.offset:], request.data)
	return process.Reply{Result: 1}
}

func (f *flash) removeFile(request fileRequest) (reply process.Reply) {
	for name, entry := range f.entries {
		if name != "/" && (name == request.path || isBelow(name, request.path)) {
			f.usedSize -= entrySize + len(entry.content)
			delete(f.entries, name)
			clear(f.listings)
			reply.Result = 1
		}
	}
	return reply
}

func (f *flash) listDirectory(request fileRequest) process.Reply {
	key := listingKey{request.path, request.count != 0}
	names, ok := f.listings[key]
	if !ok {
		for name, entry := range f.entries {
			if isBelow(name, key.path) && name != "/" && (key.isRecursive && !entry.isDirectory || !key.isRecursive && path.Dir(name) == key.path) {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		f.listings[key] = names
	}
	if request.offset >= int64(len(names)) {
		return process.Reply{}
	}
	return process.Reply{Payload: []byte(names[request.offset])}
}

func isBelow(name, directory string) bool {
	return strings.HasPrefix(name, strings.TrimSuffix(directory, "/")+"/")
}
