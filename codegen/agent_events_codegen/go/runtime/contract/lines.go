package contract

import (
	"bufio"
	"bytes"
	"io"
	"iter"
)

const byteOrderMark = "\ufeff"

// Read yields each line of JSON Lines as an event or an *InvalidEvent. Any other error is the last.
func (f *Family[E]) Read(r io.Reader, options ...Option) iter.Seq2[E, error] {
	return func(yield func(E, error) bool) {
		reader := bufio.NewReaderSize(r, 64<<10)
		var line []byte
		for number, atEnd := 1, false; !atEnd; number++ {
			var err error
			if line, err = readLine(reader, line[:0]); err != nil && err != io.EOF {
				yield(*new(E), err)
				return
			}
			atEnd = err == io.EOF
			// Files that were joined have a mark at the start of each part.
			text := bytes.TrimRight(bytes.TrimPrefix(line, []byte(byteOrderMark)), "\r\n")
			if len(text) <= MaxEventBytes && len(bytes.TrimLeft(text, " \t")) == 0 {
				continue
			}
			event, err := f.Parse(text, options...)
			if invalid, ok := err.(*InvalidEvent); ok {
				if invalid.Line = number; len(text) <= MaxEventBytes {
					invalid.Raw = bytes.Clone(text)
				}
				if atEnd && invalid.endsEarly {
					invalid.Problems[0].Code = CutOff
				}
			}
			if !yield(event, err) {
				return
			}
		}
	}
}

// readLine reads a whole line, and keeps of a very long one just enough to refuse it.
func readLine(reader *bufio.Reader, line []byte) ([]byte, error) {
	for {
		piece, err := reader.ReadSlice('\n')
		if len(line) <= MaxEventBytes+len(byteOrderMark+"\r\n") {
			line = append(line, piece...)
		}
		if err != bufio.ErrBufferFull {
			return line, err
		}
	}
}
