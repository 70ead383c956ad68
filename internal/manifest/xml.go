package manifest

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
)

// parseXML decodes a document into v.
func parseXML(text []byte, v any) error {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(text, nil)))
	decoder.Strict = false // Maven takes HTML's entities
	// What is read is ASCII, whichever encoding is declared.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if err := decoder.Decode(v); errors.Is(err, io.EOF) {
		return errors.New("not valid XML")
	} else if err != nil {
		line, _ := decoder.InputPos()
		return fmt.Errorf("line %d is not valid XML", line)
	}
	return nil
}

// located is an element, with the line on which its start tag ends.
type located[T any] struct {
	value T
	line  int
}

func (l *located[T]) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	l.line, _ = decoder.InputPos()
	return decoder.DecodeElement(&l.value, &start)
}
