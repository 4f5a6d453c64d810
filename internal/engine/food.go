package engine

import (
	"math/bits"
	"slices"
)

// MaxFoods is the maximum number of simultaneous foods.
const MaxFoods = 9

// A bonus spawns after every foodsPerBonus foods. Its value decays from maxBonusPoints to minBonusPoints.
const (
	foodsPerBonus  = 5
	maxBonusPoints = 10
	minBonusPoints = 2
)

// eatFood moves the head of s onto food, then spawns the next food and any bonus.
func (r *Round) eatFood(s *Snake, food Cell) Outcome {
	r.growSnake(s, food)
	i := slices.Index(r.foods, food)
	r.foods = slices.Delete(r.foods, i, i+1)
	r.eatenCount++
	r.score++
	if r.bonus != None {
		r.stepBonus()
	}
	if r.countEmptyCells() == 0 {
		r.bonus = None // free the bonus cell for the next food
	}
	if len(r.freeCells) == 0 {
		return Won
	}
	if r.countEmptyCells() > 0 {
		r.addFood(r.pickEmptyCell())
	}
	if r.bonusEnabled && r.eatenCount%foodsPerBonus == 0 {
		r.spawnBonus()
	}
	return Ate
}

func (r *Round) addFood(c Cell) {
	r.foods = append(r.foods, c)
	r.cellStates[c].food = true
}

// spawnBonus replaces any existing bonus with a new one, if an empty cell exists.
func (r *Round) spawnBonus() {
	r.bonus = None
	if r.countEmptyCells() > 0 {
		r.bonus = r.pickEmptyCell()
		r.bonusStepsLeft = r.getBonusLifetime()
	}
}

// stepBonus scores the bonus if the head is on its cell, and otherwise decrements bonusStepsLeft.
func (r *Round) stepBonus() Outcome {
	if r.Head() == r.bonus {
		_, points := r.Bonus()
		r.score += points
		r.bonus = None
		return Ate
	}
	r.bonusStepsLeft--
	if r.bonusStepsLeft == 0 {
		r.bonus = None
	}
	return Moved
}

// getBonusLifetime returns the bonus duration in steps, which suffices to move between opposite corners.
func (r *Round) getBonusLifetime() int { return r.board.Width + r.board.Height }

// countEmptyCells returns the number of free cells that contain neither food nor the bonus.
func (r *Round) countEmptyCells() int {
	empty := len(r.freeCells) - len(r.foods)
	if r.bonus != None {
		empty--
	}
	return empty
}

// pickEmptyCell returns a uniformly random empty cell.
func (r *Round) pickEmptyCell() Cell {
	occupiedSlots := make([]int32, 0, MaxFoods+1) // indices into freeCells
	for _, c := range r.foods {
		occupiedSlots = append(occupiedSlots, r.cellStates[c].slot)
	}
	if r.bonus != None {
		occupiedSlots = append(occupiedSlots, r.cellStates[r.bonus].slot)
	}
	slices.Sort(occupiedSlots)

	k, _ := bits.Mul64(r.rng.Uint64(), uint64(r.countEmptyCells()))
	for _, slot := range occupiedSlots {
		if k >= uint64(slot) {
			k++
		}
	}
	return r.freeCells[k]
}

// Foods returns the food cells, oldest first. The slice is read-only and valid until the next Step.
func (r *Round) Foods() []Cell { return r.foods }

// HasFood reports whether c contains food.
func (r *Round) HasFood(c Cell) bool { return r.cellStates[c].food }

// Bonus returns the bonus cell, or None, and the points for eating the bonus on the next step.
func (r *Round) Bonus() (at Cell, points int) {
	if r.bonus == None {
		return None, 0
	}
	return r.bonus, minBonusPoints + (maxBonusPoints-minBonusPoints)*r.bonusStepsLeft/r.getBonusLifetime()
}

// EatenCount returns the number of foods eaten.
func (r *Round) EatenCount() int { return r.eatenCount }

// Score returns the number of foods eaten plus the bonus points.
func (r *Round) Score() int { return r.score }
