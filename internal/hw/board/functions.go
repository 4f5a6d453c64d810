package board

import (
	"math/rand/v2"

	"oledsnake/internal/mcu"
)

// functionSampler samples the program counter at pseudorandom intervals, which no period of the code can match.
type functionSampler struct {
	board     *Board
	chip      mcu.Inspector
	random    *rand.Rand
	durations map[uint32]mcu.Time // by address
	lastTime  mcu.Time
}

// SampleFunctions starts to sample the program counter of an emulated chip. The function that it
// returns gives the time in each named function so far, which is nil without symbols.
func (b *Board) SampleFunctions() (getDurations func() map[string]mcu.Time) {
	s := &functionSampler{board: b, random: rand.New(rand.NewPCG(0, 0)), durations: map[uint32]mcu.Time{}, lastTime: b.Now()}
	if chip, ok := b.cpu.(mcu.Inspector); ok {
		s.chip = chip
		s.scheduleSample()
	}
	return s.sumByFunction
}

// scheduleSample lengthens the interval as time passes, so that the cost of a long run stays a small part of it.
func (s *functionSampler) scheduleSample() {
	const minInterval, minSampleCount = 50 * mcu.Microsecond, 4000
	meanInterval := max(minInterval, s.lastTime/minSampleCount)
	s.board.Schedule(s.lastTime+1+mcu.Time(s.random.Int64N(int64(2*meanInterval))), s.recordPC)
}

func (s *functionSampler) recordPC() {
	now := s.board.Now()
	s.durations[s.chip.PC()] += now - s.lastTime
	s.lastTime = now
	s.scheduleSample()
}

func (s *functionSampler) sumByFunction() map[string]mcu.Time {
	const unnamed = "(no symbol)"
	sums := map[string]mcu.Time{}
	for address, duration := range s.durations {
		name, ok := s.chip.FindFunction(address)
		if !ok {
			name = unnamed
		}
		sums[name] += duration
	}
	if _, hasUnnamed := sums[unnamed]; len(sums) == 0 || hasUnnamed && len(sums) == 1 {
		return nil
	}
	return sums
}
