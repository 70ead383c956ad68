package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tailscale/hujson"
)

// maxBrackets bounds the depth to which the JSON parser can recurse.
const maxBrackets = 50_000

func parseJSON(text []byte) (hujson.Value, error) {
	if bytes.Count(text, []byte("{"))+bytes.Count(text, []byte("[")) > maxBrackets {
		return hujson.Value{}, fmt.Errorf("more than %d objects and arrays", maxBrackets)
	}
	// Bun accepts comments and trailing commas.
	root, err := hujson.Parse(append(slices.Clip(text), '\n'))
	if err != nil {
		var line int
		if _, err := fmt.Sscanf(err.Error(), "hujson: line %d", &line); err != nil {
			return hujson.Value{}, errors.New("not valid JSON")
		}
		return hujson.Value{}, fmt.Errorf("line %d is not valid JSON", line)
	}
	return root, nil
}

// members yields an object's members by name, and nothing for any other value.
func members(v hujson.Value) iter.Seq2[string, hujson.ObjectMember] {
	return func(yield func(string, hujson.ObjectMember) bool) {
		if object, ok := v.Value.(*hujson.Object); ok {
			for _, member := range object.Members {
				if !yield(jsonString(member.Name), member) {
					return
				}
			}
		}
	}
}

func jsonString(v hujson.Value) string {
	if literal, ok := v.Value.(hujson.Literal); ok && literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}
