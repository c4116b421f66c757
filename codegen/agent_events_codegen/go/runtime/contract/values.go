package contract

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
)

// Maybe is a field that may be absent, null or a value. T is a pointer, a slice, a map or an interface.
// The zero Maybe is absent.
type Maybe[T any] struct {
	// Value is nil if the field is absent or null.
	Value T
	// Null says that a nil Value stands for null.
	Null bool
}

// Int is an integer of any size, for a field that its schema does not bound. It can be compared with ==.
type Int struct {
	small  int64
	digits string // of an integer that int64 cannot hold
}

// IntOf returns n as an Int.
func IntOf(n int64) Int { return Int{small: n} }

// BigInt returns n as an Int.
func BigInt(n *big.Int) Int {
	if n.IsInt64() {
		return Int{small: n.Int64()}
	}
	return Int{digits: n.String()}
}

// Int64 returns the integer and true, or 0 and false if it does not fit.
func (n Int) Int64() (int64, bool) { return n.small, n.digits == "" }

// Big returns the integer, whatever its size.
func (n Int) Big() *big.Int {
	exact, _ := new(big.Int).SetString(n.String(), 10)
	return exact
}

func (n Int) String() string {
	if n.digits != "" {
		return n.digits
	}
	return strconv.FormatInt(n.small, 10)
}

// MarshalJSON writes the integer as a JSON number.
func (n Int) MarshalJSON() ([]byte, error) { return []byte(n.String()), nil }

// Number is a float64 that also keeps the digits of an integer beyond 2^53.
type Number struct {
	value  float64
	digits string
}

// NumberOf returns x as a Number.
func NumberOf(x float64) Number { return Number{value: x} }

// Float64 returns the nearest float64.
func (n Number) Float64() float64 { return n.value }

func (n Number) String() string {
	switch size := math.Abs(n.value); {
	case n.digits != "":
		return n.digits
	case size >= mostExact || (size < 1e-6 && size != 0):
		// Without an exponent, a large one would be read back as the integer that its rounded digits spell.
		return strconv.FormatFloat(n.value, 'e', -1, 64)
	}
	return strconv.FormatFloat(n.value, 'f', -1, 64)
}

// MarshalJSON writes the number as a JSON number.
func (n Number) MarshalJSON() ([]byte, error) { return []byte(n.String()), nil }

const mostExact = 1 << 53

// numberIn reads a JSON number: exactly if it has no fraction or exponent, and otherwise as a float64.
func numberIn(literal []byte) Number {
	value, _ := strconv.ParseFloat(string(literal), 64)
	if math.Abs(value) >= mostExact && isDigits(literal) {
		return Number{value, string(literal)}
	}
	return Number{value: value}
}

func isDigits(literal []byte) bool {
	for _, c := range literal {
		if c == '.' || c == 'e' || c == 'E' {
			return false
		}
	}
	return true
}

func (n Number) isWhole() bool { return n.value == math.Trunc(n.value) }

// whole is exact if n.isWhole().
func (n Number) whole() Int {
	if math.Abs(n.value) < mostExact {
		return IntOf(int64(n.value))
	}
	exact, _ := big.NewFloat(n.value).Int(nil)
	if n.digits != "" {
		exact.SetString(n.digits, 10)
	}
	return BigInt(exact)
}

func (n Number) compare(other Number) int {
	if n.value != other.value || n.digits == other.digits {
		return cmp.Compare(n.value, other.value)
	}
	return n.whole().Big().Cmp(other.whole().Big())
}

// isMultipleOf goes by the decimal digits, so that 19.99 is a multiple of 0.01.
func (n Number) isMultipleOf(factor Number) bool {
	dividend, _ := new(big.Rat).SetString(n.String())
	divisor, _ := new(big.Rat).SetString(factor.String())
	return dividend.Quo(dividend, divisor).IsInt()
}
