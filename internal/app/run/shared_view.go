package run

import (
	"sync"
	"sync/atomic"

	"oledsnake/internal/app/prefetch"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/target/process"
)

// viewState is the state that the main loop displays.
type viewState struct {
	snapshot    oled.Snapshot
	status      string
	notices     []string
	controls    *controlSet // constant, and replaced when the session's controls change
	diagnostics []diag.Diagnostic
	log         *process.Log
	finished    bool
}

func (v *viewState) formatMessages() (lines []string) {
	for _, diagnostic := range v.diagnostics {
		lines = append(lines, diagnostic.Error())
	}
	return lines
}

// sharedView passes a viewState from the target's goroutine to the main loop.
type sharedView struct {
	notifier    prefetch.Notifier
	changeCount atomic.Int64

	mutex     sync.Mutex
	viewState viewState
}

func newSharedView() *sharedView {
	return &sharedView{notifier: prefetch.NewNotifier(), viewState: viewState{controls: &controlSet{}}}
}

func (shared *sharedView) loadState() viewState {
	shared.mutex.Lock()
	defer shared.mutex.Unlock()
	return shared.viewState
}

func (shared *sharedView) updateState(change func(*viewState)) {
	shared.mutex.Lock()
	change(&shared.viewState)
	shared.mutex.Unlock()
	shared.markDirty()
}

// markFinished makes the main loop exit.
func (shared *sharedView) markFinished() {
	shared.updateState(func(v *viewState) { v.finished = true })
}

func (shared *sharedView) markDirty() {
	shared.changeCount.Add(1)
	shared.notifier.Notify()
}

// consumeChangeCount returns the number of changes since the previous call.
func (shared *sharedView) consumeChangeCount() int64 { return shared.changeCount.Swap(0) }
