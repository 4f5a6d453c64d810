package opponent

import (
	"fmt"
	"image"
	"testing"

	"github.com/stretchr/testify/assert"

	"oledsnake/internal/engine"
)

// newVersusRound returns a round with the geometry of the arcade edition.
func newVersusRound(seed uint64) *engine.Round {
	rules := engine.Rules{
		Board:     engine.NewBoard(image.Pt(25, 11), false, nil),
		Tail:      image.Pt(1, 5),
		RivalTail: &image.Point{23, 5},
		Length:    4,
	}
	return engine.NewRound(rules, engine.NewGenerator(seed))
}

// playRound plays round to its end or to maxStepCount, which is a draw. It calls beforeStep, if set, before each step.
func playRound(round *engine.Round, strength, rivalStrength Strength, beforeStep func()) {
	first := New(strength, round, &round.Snake)
	second := New(rivalStrength, round, round.Rival())
	const maxStepCount = 1000 // two snakes that avoid collisions can circle one food forever
	for range maxStepCount {
		if beforeStep != nil {
			beforeStep()
		}
		round.Steer(first.ChooseDirection())
		round.Rival().Steer(second.ChooseDirection())
		if round.Step() >= engine.Died {
			return
		}
	}
}

// winsMatch reports whether strength is the first to win three rounds. The sides alternate with matchIndex.
func winsMatch(matchIndex uint64, strength, otherStrength Strength) bool {
	winCount, lossCount := 0, 0
	for seed := matchIndex * 1000; max(winCount, lossCount) < 3; seed++ {
		round := newVersusRound(seed)
		self := &round.Snake
		if matchIndex%2 == 0 {
			playRound(round, strength, otherStrength, nil)
		} else {
			self = round.Rival()
			playRound(round, otherStrength, strength, nil)
		}
		switch other := round.OtherSnake(self); {
		case other.HasCrashed() && !self.HasCrashed():
			winCount++
		case self.HasCrashed() && !other.HasCrashed():
			lossCount++
		}
	}
	return winCount == 3
}

func TestEachStrengthWins85PercentAgainstTheWeakerOne(t *testing.T) {
	for _, strength := range []Strength{Normal, Hard} {
		t.Run(fmt.Sprint(strength), func(t *testing.T) {
			t.Parallel()
			winCount := 0
			for matchIndex := range uint64(80) {
				if winsMatch(matchIndex, strength, strength-1) {
					winCount++
				}
			}
			t.Logf("won %d of 80 matches", winCount)
			assert.GreaterOrEqual(t, winCount, 68)
		})
	}
}

func TestEasyLosesToASnakeThatOnlyCircles(t *testing.T) {
	easyCount := countCrashesAgainstCircler(Easy)
	normalCount := countCrashesAgainstCircler(Normal)
	assert.Greater(t, easyCount, 33)
	assert.Less(t, normalCount, 5)
}

// countCrashesAgainstCircler returns the number of 100 rounds in which strength crashes within 300 steps, against a
// snake that turns right on every third step.
func countCrashesAgainstCircler(strength Strength) (crashCount int) {
	for seed := range uint64(100) {
		round := newVersusRound(seed)
		computer := New(strength, round, round.Rival())
		for step := 0; step < 300 && round.Step() < engine.Died; step++ {
			if step%3 == 0 {
				round.Steer(round.Heading().Clockwise())
			}
			round.Rival().Steer(computer.ChooseDirection())
		}
		if round.Rival().HasCrashed() && !round.HasCrashed() {
			crashCount++
		}
	}
	return crashCount
}

// BenchmarkHardMove reports the mean time of a move, and the time in the slowest position of five complete rounds.
// The time of a position is the minimum of three calls, which excludes preemption.
func BenchmarkHardMove(b *testing.B) {
	var total, slowest, moveCount int64
	for b.Loop() {
		for seed := range uint64(5) {
			round := newVersusRound(seed)
			hard := New(Hard, round, round.Rival())
			timeMove := func() int64 {
				start := b.Elapsed()
				hard.ChooseDirection()
				return int64(b.Elapsed() - start)
			}
			playRound(round, Hard, Hard, func() {
				duration := min(timeMove(), timeMove(), timeMove())
				total += duration
				slowest = max(slowest, duration)
				moveCount++
			})
		}
	}
	b.ReportMetric(float64(total/moveCount), "ns/op")
	b.ReportMetric(float64(slowest), "max-ns")
}
