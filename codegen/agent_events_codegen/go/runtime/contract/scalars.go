package contract

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// scalarFault is the code of the first rule that a scalar of the right type breaks, or "".
func (d *document) scalarFault(r *Rule, n node) Code {
	var code Code
	switch d.tokens[n].kind {
	case String:
		if r.Values != nil || r.Patterns != nil || r.Shortest > 0 || r.Longest != nil {
			code = r.stringFault(d.string(n))
		}
	case Integer, Fraction:
		code = r.numberFault(numberIn(d.literal(n)))
	case Boolean:
		code = r.stringFault(d.literal(n))
	}
	for _, excluded := range r.Excluded {
		if code == "" && d.accepts(excluded, n) {
			if code = BadFormat; d.rules[excluded].Values != nil {
				code = UnknownValue
			}
		}
	}
	return code
}

func (r *Rule) stringFault(text []byte) Code {
	if r.Values != nil {
		if slices.ContainsFunc(r.Values, func(value string) bool { return value == string(text) }) {
			return ""
		}
		return UnknownValue
	}
	text = withoutHalves(text)
	for _, pattern := range r.Patterns {
		if pattern.finder()(text) == pattern.Banned {
			return BadFormat
		}
	}
	if !r.takesLength(utf8.RuneCount(text)) {
		return BadLength
	}
	return ""
}

func (p Pattern) compile() func(text []byte) bool {
	// Schemas often ban a class of characters, and regexp is slow to search a long text for one.
	if parsed, err := syntax.Parse(p.Regexp, syntax.Perl); err == nil && parsed.Op == syntax.OpCharClass {
		class := syntax.Inst{Rune: parsed.Rune}
		return func(text []byte) bool { return bytes.ContainsFunc(text, class.MatchRune) }
	}
	return regexp.MustCompile(p.Regexp).Match
}

func (r *Rule) numberFault(n Number) Code {
	if r.values != nil && !slices.ContainsFunc(r.values, func(value Number) bool { return n.compare(value) == 0 }) {
		return UnknownValue
	}
	minimum, above, maximum, below := r.bounds[0], r.bounds[1], r.bounds[2], r.bounds[3]
	if minimum != nil && n.compare(*minimum) < 0 || above != nil && n.compare(*above) <= 0 ||
		maximum != nil && n.compare(*maximum) > 0 || below != nil && n.compare(*below) >= 0 ||
		slices.ContainsFunc(r.factors, func(factor Number) bool { return !n.isMultipleOf(factor) }) {
		return OutOfRange
	}
	return ""
}
