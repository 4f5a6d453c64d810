package play

import (
	"io"
	"math"
	"runtime"
	"sync"

	"oledsnake/internal/game"
	"oledsnake/internal/game/replay"
)

// Summary holds the autopilot's statistics over a series of games.
type Summary struct {
	GameCount int     `json:"games"`
	WinCount  int     `json:"won"`
	MeanSteps float64 `json:"mean_steps"`
	MinSteps  int     `json:"min_steps"`
	MaxSteps  int     `json:"max_steps"`
	MeanScore float64 `json:"mean_score"`
	// StopErr is the *engine.MazeError of the lowest-numbered game that was not won, or nil.
	StopErr error `json:"-"`

	// Integer totals make the means independent of game completion order.
	totalSteps, totalScore int64
	firstStoppedIndex      int
}

// Solve runs autopilot games in parallel. Game i uses setup.Seed+i, and game 0 is recorded to w. progress is called
// after each game.
func Solve(setup game.Setup, gameCount int, w io.Writer, progress func(finishedCount int)) Summary {
	summary := Summary{MinSteps: math.MaxInt}
	var mu sync.Mutex
	var workers sync.WaitGroup
	workerCount := min(runtime.GOMAXPROCS(0), gameCount)
	for first := range workerCount {
		workers.Go(func() {
			for i := first; i < gameCount; i += workerCount {
				recording := io.Discard
				if i == 0 {
					recording = w
				}
				player, err := solveRound(setup, uint64(i), recording)

				mu.Lock()
				summary.addGame(player.game, player.stepCount)
				summary.recordStop(i, err)
				progress(summary.GameCount)
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	return summary
}

// solveRound plays game i until it ends or the solver returns an error.
func solveRound(setup game.Setup, i uint64, recording io.Writer) (*autoplayer, error) {
	setup.Seed += i
	setup.Autopilot = true
	recorder := replay.NewRecorder(setup, recording)
	a := &autoplayer{game: recorder.Game, device: recorder}
	err := a.playUntil(math.MaxInt64)
	recorder.End()
	return a, err
}

func (s *Summary) recordStop(gameIndex int, err error) {
	if err != nil && (s.StopErr == nil || gameIndex < s.firstStoppedIndex) {
		s.StopErr = err
		s.firstStoppedIndex = gameIndex
	}
}

func (s *Summary) addGame(g *game.Game, steps int) {
	s.GameCount++
	if g.State() == game.Won {
		s.WinCount++
	}
	s.totalSteps += int64(steps)
	s.totalScore += int64(g.Score())
	s.MinSteps = min(s.MinSteps, steps)
	s.MaxSteps = max(s.MaxSteps, steps)
	s.MeanSteps = float64(s.totalSteps) / float64(s.GameCount)
	s.MeanScore = float64(s.totalScore) / float64(s.GameCount)
}
