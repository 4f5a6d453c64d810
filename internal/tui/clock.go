package tui

import (
	"cmp"
	"time"

	"oledsnake/internal/oled"
)

// Clock maps wall time to an app's virtual time, and skips the wall time lost in a stall.
type Clock struct {
	// Origin is the wall time that corresponds to virtual time 0.
	Origin time.Time
	// MaxLag is the most that virtual time may advance past a deadline in one step, at a speed of 1 or less.
	MaxLag oled.Millis

	speed float64 // 0 means 1
}

// Speed returns the ratio of virtual time to wall time.
func (c *Clock) Speed() float64 { return cmp.Or(c.speed, 1) }

// Restart makes virtual time continue from now, at speed.
func (c *Clock) Restart(now oled.Millis, speed float64) {
	c.speed = speed
	c.Origin = time.Now().Add(-c.toDuration(now))
}

// Now returns the virtual time, given the results of a NextDeadline method. If that time is more than MaxLag
// past deadline, Now moves Origin forward by the excess, so that the missed steps are never run in a burst.
func (c *Clock) Now(deadline oled.Millis, hasDeadline bool) oled.Millis {
	now := oled.Millis(float64(time.Since(c.Origin)) * c.Speed() / float64(time.Millisecond))
	if limit := deadline + c.MaxLag*oled.Millis(max(c.Speed(), 1)); hasDeadline && now > limit {
		c.Origin = c.ToWallTime(now - limit)
		return limit
	}
	return now
}

// ToWallTime converts a virtual time to wall time.
func (c *Clock) ToWallTime(virtualTime oled.Millis) time.Time {
	return c.Origin.Add(c.toDuration(virtualTime))
}

func (c *Clock) toDuration(virtualTime oled.Millis) time.Duration {
	return time.Duration(float64(virtualTime) * float64(time.Millisecond) / c.Speed())
}
