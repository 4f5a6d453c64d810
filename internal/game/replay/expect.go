package replay

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/game"
	"oledsnake/internal/script"
)

// expectation is the subject of an expect line.
type expectation struct {
	name       string
	valueCount int // number of words after the name
	// parse validates one word of an expected value and normalises it to the format that actual returns.
	parse  func(word string) (string, error)
	actual func(*game.Game) string
}

var expectations = []expectation{
	{"score", 1, parseExpectedScore, func(g *game.Game) string { return strconv.Itoa(g.Score()) }},
	{"state", 1, parseExpectedState, func(g *game.Game) string { return game.StateNames[g.State()] }},
	{"checksum", 1, parseExpectedChecksum, func(g *game.Game) string { return formatChecksum(g.Checksum()) }},
	{"wins", 2, parseExpectedWins, func(g *game.Game) string { return fmt.Sprint(g.Status().Wins[0], g.Status().Wins[1]) }},
}

// parseExpectation parses the arguments of an expect line.
func parseExpectation(args []script.Word) (e expectation, expected string, err error) {
	errUsage := errors.New("usage: expect score|state|checksum VALUE, or expect wins N M")
	if len(args) == 0 {
		return e, "", errUsage
	}
	var names []string
	for _, e := range expectations {
		names = append(names, e.name)
	}
	i, err := script.ParseChoice("expectation", args[0].String(), names)
	if err != nil {
		return e, "", err
	}
	e = expectations[i]
	if len(args) != 1+e.valueCount {
		return e, "", errUsage
	}
	values := make([]string, e.valueCount)
	for i, word := range args[1:] {
		if values[i], err = e.parse(word.String()); err != nil {
			return e, "", err
		}
	}
	return e, strings.Join(values, " "), nil
}

func parseExpectedWins(word string) (string, error) {
	wins, err := script.ParseInt("the number of wins", word, 0, game.WinsPerMatch)
	return strconv.FormatInt(wins, 10), err
}

func parseScore(word string) (int, error) {
	score, err := script.ParseInt("the score", word, 0, math.MaxInt32)
	return int(score), err
}

func parseExpectedScore(word string) (string, error) {
	score, err := parseScore(word)
	return strconv.Itoa(score), err
}

func parseExpectedState(word string) (string, error) {
	i, err := script.ParseChoice("state", word, game.StateNames)
	return game.StateNames[i], err
}

func parseExpectedChecksum(word string) (string, error) {
	sum, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(word), "0x"), 16, 32)
	if err != nil {
		return "", fmt.Errorf("invalid checksum %s; expected up to 8 hex digits, such as 0c1f93aa", diag.Quote(word))
	}
	return formatChecksum(uint32(sum)), nil
}

func formatChecksum(sum uint32) string { return fmt.Sprintf("%08x", sum) }
