package play

import (
	"bytes"
	"fmt"

	"oledsnake/internal/app/userdata"
	"oledsnake/internal/game"
	"oledsnake/internal/game/replay"
)

// savedRunFile stores the unfinished run as a replay. An empty file means that there is none.
type savedRunFile struct {
	file       *userdata.File
	loadedData []byte
	loadErr    error // nil after replace has moved the unreadable file to a backup path
	saveErr    error
}

func (f *savedRunFile) parse(data []byte) (run *game.Recording, err error) {
	if len(data) > 0 {
		run, err = replay.Parse(f.file.Path, bytes.NewReader(data))
	}
	return run, err
}

// load returns the saved run, or nil.
func (f *savedRunFile) load() (run *game.Recording) {
	f.loadedData, _ = f.file.Read() // replace reports a file that cannot be read
	run, f.loadErr = f.parse(f.loadedData)
	return run
}

// replace stores run, which may be nil. It first passes the run that it will overwrite to saveScore, so that a kill
// or a full disk cannot lose both that run and its score, unless that is the loaded run and wasResumed is set. A nil
// run does not overwrite a run that another process has saved since load.
func (f *savedRunFile) replace(run *game.Recording, wasResumed bool, saveScore func(*game.Recording) error) {
	f.saveErr = f.file.Update(func(old []byte) (data []byte, err error) {
		switch {
		case wasResumed && bytes.Equal(old, f.loadedData):
		case run == nil:
			return old, nil
		default:
			overwritten, err := f.parse(old)
			if err != nil {
				return nil, fmt.Errorf("%w: %w", userdata.ErrDamaged, err)
			}
			if err := saveScore(overwritten); err != nil {
				return nil, err
			}
		}
		if run != nil {
			data = []byte(replay.Format(run))
		}
		return data, nil
	})
	if f.saveErr == nil {
		f.loadErr = nil
	}
}

func (f *savedRunFile) listNotices() []string {
	notices := f.file.Notices
	if f.loadErr != nil {
		notices = append(notices, fmt.Sprintf("the saved game cannot be continued: %v", f.loadErr))
	}
	if f.saveErr != nil {
		notices = append(notices, fmt.Sprintf("the unfinished game was not saved: %v", f.saveErr))
	}
	return notices
}
