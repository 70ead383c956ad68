package host

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stile/stile/internal/gate"
)

// object is a JSON object, read a field at a time. Unlike a struct it matches keys exactly, as the hosts do, and
// can be sent back whole. A field that is absent or of another type reads as its zero value.
type object map[string]json.RawMessage

func decoded[T any](raw json.RawMessage) (v T) {
	if raw != nil {
		_ = json.Unmarshal(raw, &v)
	}
	return v
}

func (o object) text(key string) string    { return decoded[string](o[key]) }
func (o object) texts(key string) []string { return decoded[[]string](o[key]) }
func (o object) flag(key string) bool      { return decoded[bool](o[key]) }
func (o object) at(key string) object      { return decoded[object](o[key]) }
func (o object) list(key string) []object  { return decoded[[]object](o[key]) }
func (o object) has(key string) bool       { return o[key] != nil && string(o[key]) != "null" }

// pluck is one text field of each object in a list, where it has one.
func (o object) pluck(key, field string) (texts []string) {
	for _, item := range o.list(key) {
		if text := item.text(field); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// with is a copy of o with one field replaced.
func (o object) with(key string, value any) object {
	out := object{}
	maps.Copy(out, o)
	out[key] = encoded(value)
	return out
}

func encoded(value any) json.RawMessage {
	data, _ := json.Marshal(value) // only strings and decoded JSON come here
	return data
}

// leaves lists the values in a report of any shape. A key matters only where it is the marker's first word.
func leaves(value any) (all []string) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			all = append(all, leaves(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			inner := leaves(value[key])
			if strings.EqualFold(key, "ponytail") && len(inner) > 0 {
				inner[0] = key + ": " + inner[0]
			}
			all = append(all, inner...)
		}
	default:
		all = []string{fmt.Sprint(value)}
	}
	return all
}

// handBack makes ev the exit of a subagent that hands over a report which the host lets a hook replace.
func handBack(ev gate.Event, report json.RawMessage) gate.Event {
	if report == nil {
		report = encoded(nil)
	}
	ev.Kind, ev.Handback, ev.Text = gate.Exit, string(report), strings.Join(leaves(decoded[any](report)), "\n")
	return ev
}

// replacement is the report to hand over in place of ev's, or nil to leave it.
func replacement(ev gate.Event, d gate.Decision) json.RawMessage {
	first, retry := json.RawMessage(d.Restored), json.RawMessage(ev.Handback)
	switch {
	case d.Refusal != "":
		return encoded(d.Refusal)
	case decoded[any](first) == nil || len(leaves(decoded[any](retry))) > 1:
		return nil
	case decoded[string](first) != "":
		return encoded(strings.TrimSpace(decoded[string](first) + "\n\n" + ev.Text))
	}
	return first // it may have to fit a schema
}
