package run

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"io"
	"path/filepath"
	"slices"

	"oledsnake/internal/app/userdata"
	"oledsnake/internal/mcu"
	"oledsnake/internal/safefile"
	"oledsnake/internal/target"
)

// persistedEEPROM is one firmware's EEPROM, stored in the user's state directory.
type persistedEEPROM struct {
	byContent *userdata.File // keyed by firmware content, so it survives a move or rename
	byPath    *userdata.File // keyed by firmware path, so it survives a rebuild
	size      int            // 0 if the image does not identify its chip
	// saved is the EEPROM content at the start or at the last save. Addresses beyond its length are erased.
	saved []byte
}

// openEEPROM opens the files for setup's EEPROM. It returns nil if the target has no EEPROM.
func openEEPROM(setup *target.Setup) (*persistedEEPROM, error) {
	info, err := setup.DescribeStorage()
	if info == nil {
		return nil, err
	}
	absolutePath, err := filepath.Abs(setup.Path())
	if err != nil {
		return nil, err
	}
	e := &persistedEEPROM{saved: info.Defaults, size: info.Size}
	e.byContent, err = openEEPROMFile(info.Identity)
	if err != nil {
		return nil, err
	}
	e.byPath, err = openEEPROMFile(fmt.Append(nil, absolutePath, e.size))
	return e, err
}

func openEEPROMFile(key []byte) (*userdata.File, error) {
	hash := fnv.New128a()
	hash.Write(key)
	return userdata.Open(fmt.Sprintf("eeprom/%x.bin", hash.Sum(nil)))
}

func (e *persistedEEPROM) hasValidSize(content []byte) bool {
	const unit = 1024 // every supported EEPROM size is a multiple of this
	return len(content) == e.size || e.size == 0 && len(content)%unit == 0
}

// readContent returns the stored content, or nil if there is none.
func (e *persistedEEPROM) readContent() ([]byte, error) {
	for _, file := range []*userdata.File{e.byContent, e.byPath} {
		content, err := file.Read()
		if err != nil {
			return nil, err
		}
		if len(content) > 0 && e.hasValidSize(content) {
			e.saved = content
			return content, nil
		}
	}
	return nil, nil
}

// saveContent stores content, merged with the changes that another instance of the firmware has stored.
func (e *persistedEEPROM) saveContent(content []byte) error {
	var merged []byte
	err := e.updateFile(e.byContent, func(stored []byte) ([]byte, error) {
		var ok bool
		merged, ok = mergeEEPROM(e.saved, content, stored)
		if !ok {
			return merged, e.writeBackup(stored)
		}
		return merged, nil
	})
	if err != nil {
		return err
	}
	e.saved = slices.Clone(content)
	return e.updateFile(e.byPath, func([]byte) ([]byte, error) { return merged, nil })
}

// updateFile applies change to file. A file of invalid size is first renamed as damaged.
func (e *persistedEEPROM) updateFile(file *userdata.File, change func(stored []byte) ([]byte, error)) error {
	return file.Update(func(stored []byte) ([]byte, error) {
		if stored != nil && !e.hasValidSize(stored) {
			return nil, fmt.Errorf("%w: invalid EEPROM size of %d bytes", userdata.ErrDamaged, len(stored))
		}
		return change(stored)
	})
}

// writeBackup writes another instance's content, which is about to be overwritten, to a backup file.
func (e *persistedEEPROM) writeBackup(stored []byte) error {
	backupPath := e.byContent.Path + ".other"
	e.byContent.Notices = append(e.byContent.Notices,
		"another instance of the firmware wrote to the same EEPROM address; its content is backed up in "+backupPath)
	return safefile.Write(backupPath, func(w io.Writer) error {
		_, err := w.Write(stored)
		return err
	})
}

// drainNotices returns a message for each backup file created since the previous call.
func (e *persistedEEPROM) drainNotices() []string {
	notices := slices.Concat(e.byContent.Notices, e.byPath.Notices)
	e.byContent.Notices = nil
	e.byPath.Notices = nil
	return notices
}

// mergeEEPROM is a three-way merge of local and stored, with saved as the base. If both changed the same 4-byte word,
// such as a checksum, it returns local and false.
func mergeEEPROM(saved, local, stored []byte) (merged []byte, ok bool) {
	const valueSize = 4
	if len(stored) != len(local) {
		return local, true
	}
	base := bytes.Repeat([]byte{mcu.ErasedByte}, len(local))
	copy(base, saved)
	merged = slices.Clone(stored)
	for offset := 0; offset < len(local); offset += valueSize {
		baseWord, localWord, storedWord := base[offset:offset+valueSize], local[offset:offset+valueSize], stored[offset:offset+valueSize]
		switch {
		case bytes.Equal(localWord, baseWord), bytes.Equal(localWord, storedWord):
		case bytes.Equal(storedWord, baseWord):
			copy(merged[offset:], localWord)
		default:
			return local, false
		}
	}
	return merged, true
}

// restoreEEPROM loads the persisted EEPROM into the job. A job with explicit EEPROM content is not persisted.
func (s *session) restoreEEPROM() {
	if len(s.job.Wiring.EEPROM) > 0 {
		return
	}
	persisted, err := openEEPROM(&s.job.Setup)
	var content []byte
	if err == nil && persisted != nil {
		content, err = persisted.readContent()
	}
	if err != nil {
		s.warnOnce(fmt.Sprintf("cannot load the persisted EEPROM: %v", err))
		return
	}
	s.eeprom = persisted
	if content != nil {
		s.job.Wiring.SetEEPROM(content)
	}
}

func (s *session) saveEEPROM() {
	const interval = 500 // ms; limits the save rate of firmware that writes continuously
	chip := s.code.Storage()
	if s.eeprom == nil || chip.StorageChangeCount() == s.eepromChangeCount {
		return
	}
	s.nextSaveTime = s.elapsedMillis() + interval
	err := s.eeprom.saveContent(chip.StorageBytes())
	for _, notice := range s.eeprom.drainNotices() {
		s.warnOnce(notice)
	}
	if err != nil {
		s.warnOnce(fmt.Sprintf("cannot save the EEPROM: %v", err))
		return
	}
	s.eepromChangeCount = chip.StorageChangeCount()
}
