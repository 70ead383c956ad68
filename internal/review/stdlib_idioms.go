package review

import "github.com/stile/stile/internal/syntax"

func idioms(lang syntax.Lang) []idiom {
	return map[syntax.Lang]func() []idiom{
		syntax.Go: goIdioms, syntax.TypeScript: jsIdioms, syntax.Python: pythonIdioms, syntax.Rust: rustIdioms,
	}[lang]()
}

// equals matches a comparison written either way round.
func equals(a, op, b string) string {
	return " {{ " + a + " " + op + " " + b + " ; " + b + " " + op + " " + a + " }} "
}

// choice matches the ways to return the greater of two parameters or, with the operators swapped, the lesser.
// pick writes the choice of its first argument over its second.
func choice(more, less string, pick func(test, a, b string) string) string {
	test := func(op string) string { return "@p1 {{ " + op + " ; " + op + "= }} @p2" }
	return "{{ " + pick(test(more), "@p1", "@p2") + " ; " + pick(test(less), "@p2", "@p1") + " }}"
}

func goIdioms() []idiom {
	const (
		each  = "for _ , @v1 := range @p1 { "
		index = "for @v1 := {{ range @p1 ; 0 @v1 < len ( @p1 ) @v1 ++ }} { "
		empty = "{{ var @v1 [ ] TYPE ; @v1 := make ( [ ] TYPE , 0 {{ , len ( ANY ) ; }} ) ; @v1 := [ ] TYPE { } }} "
		short = "{{ if len ( @p1 ) < len ( @p2 ) { return false } return ; return len ( @p1 ) >= len ( @p2 ) && }} "
	)
	pick := func(test, a, b string) string {
		return "if " + test + " { return " + a + " } {{ return " + b + " ; else { return " + b + " } }}"
	}
	return []idiom{
		{"slices.Contains", "1.21", "[]", "{{ " + each + "if" + equals("@v1", "==", "@p2") + "; " + index + "if" + equals("@p1 [ @v1 ]", "==", "@p2") + "}} { return true } } return false"},
		{"slices.ContainsFunc", "1.21", "[]", each + "if @p2 ( @v1 ) { return true } } return false"},
		{"slices.Index", "1.21", "[]", "{{ for @v1 , @v2 := range @p1 { if" + equals("@v2", "==", "@p2") + "; " + index + "if" + equals("@p1 [ @v1 ]", "==", "@p2") + "}} { return @v1 } } return - 1"},
		{"slices.IndexFunc", "1.21", "[]", "for @v1 , @v2 := range @p1 { if @p2 ( @v2 ) { return @v1 } } return - 1"},
		{"slices.Equal", "1.21", "[]", "if len ( @p1 ) != len ( @p2 ) { return false } {{ " + index + "if @p1 [ @v1 ] ; for @v1 , @v2 := range @p1 { if @v2 }} != @p2 [ @v1 ] { return false } } return true"},
		{"slices.Reverse", "1.21", "[]", "for @v1 , @v2 := 0 , len ( @p1 ) - 1 @v1 < @v2 @v1 , @v2 = @v1 + 1 , @v2 - 1 { @p1 [ @v1 ] , @p1 [ @v2 ] = @p1 [ @v2 ] , @p1 [ @v1 ] } {{ return @p1 ; }}"},
		{"slices.Clone", "1.21", "[]", "@v1 := make ( [ ] TYPE , len ( @p1 ) ) copy ( @v1 , @p1 ) return @v1"},
		{"slices.Max", "1.21", "[]", "@v1 := @p1 [ 0 ] for _ , @v2 := range @p1 {{ [ 1 : ] ; }} { if @v2 > @v1 { @v1 = @v2 } } return @v1"},
		{"slices.Min", "1.21", "[]", "@v1 := @p1 [ 0 ] for _ , @v2 := range @p1 {{ [ 1 : ] ; }} { if @v2 < @v1 { @v1 = @v2 } } return @v1"},
		{"slices.Collect(maps.Keys(m))", "1.23", "map[", empty + "for @v2 := range @p1 { @v1 = append ( @v1 , @v2 ) } return @v1"},
		{"slices.Collect(maps.Values(m))", "1.23", "map[", empty + "for _ , @v2 := range @p1 { @v1 = append ( @v1 , @v2 ) } return @v1"},
		{"slices.Sorted(maps.Keys(m))", "1.23", "map[", empty + "for @v2 := range @p1 { @v1 = append ( @v1 , @v2 ) } {{ sort . Strings ; sort . Ints ; slices . Sort }} ( @v1 ) return @v1"},
		{"maps.Clone", "1.21", "map[", "@v1 := {{ make ( map TYPE {{ , len ( @p1 ) ; }} ) ; map TYPE { } }} for @v2 , @v3 := range @p1 { @v1 [ @v2 ] = @v3 } return @v1"},
		{"maps.Copy", "1.21", "(map[", "for @v1 , @v2 := range @p1 { @p2 [ @v1 ] = @v2 }"},
		{"the built-in max", "1.21", "", choice(">", "<", pick)},
		{"the built-in min", "1.21", "", choice("<", ">", pick)},
		{"cmp.Or", "1.22", "string", "{{ " + each + `if @v1 != " { return @v1 } } return " ; if @p1 != " { return @p1 } return @p2 ; if @p1 == " { return @p2 } return @p1 }}`},
		{"math.Abs", "", "(float64)", "if @p1 < 0 { return - @p1 } return @p1"},
		{"strings.HasPrefix", "", "(string,string)", short + "@p1 [ {{ 0 ; }} : len ( @p2 ) ] == @p2"},
		{"strings.HasSuffix", "", "(string,string)", short + "@p1 [ len ( @p1 ) - len ( @p2 ) : ] == @p2"},
		{"strings.TrimPrefix", "", "", "if strings . HasPrefix ( @p1 , @p2 ) { return @p1 [ len ( @p2 ) : ] } return @p1"},
		{"strings.TrimSuffix", "", "", "if strings . HasSuffix ( @p1 , @p2 ) { return @p1 [ : len ( @p1 ) - len ( @p2 ) ] } return @p1"},
		{"strings.Contains", "", "(string,string)", "for @v1 := 0 {{ @v1 <= len ( @p1 ) - len ( @p2 ) ; @v1 + len ( ANY ) <= len ( ANY ) }} @v1 ++ { if ANY [ @v1 : @v1 + len ( ANY ) ] == ANY { return true } } return false"},
		{"strings.Repeat", "", "string", `{{ @v1 := " ; var @v1 string }} for {{ @v2 := 0 @v2 < @p1 @v2 ++ ; range @p1 }} { @v1 += @p2 } return @v1`},
		{"strings.Join", "", "[]string", `{{ @v1 := " ; var @v1 string }} for @v2 , @v3 := range @p1 { if @v2 {{ > ; != }} 0 { @v1 += @p2 } @v1 += @v3 } return @v1`},
	}
}

func jsIdioms() []idiom {
	const (
		open  = "{{ { ; }} "
		shut  = "{{ } ; }} "
		same  = "{{ === ; == }}"
		empty = "{{ const ; let ; var }} @v1 {{ : TYPE ; }} = [ ] "
	)
	each := func(v, of string) string { return "for ( {{ const ; let ; var }} " + v + " of " + of + " ) " + open }
	index := func(v string) string {
		return "for ( {{ let ; var }} " + v + " = 0 " + v + " < @p1 . length {{ " + v + " ++ ; ++ " + v + " ; " + v + " += 1 }} ) " + open
	}
	pick := func(test, a, b string) string {
		return "{{ return " + test + " ? " + a + " : " + b + " ; if ( " + test + " ) return " + a + " {{ else ; }} return " + b + " }}"
	}
	return []idiom{
		{use: "Array.prototype.includes", pattern: "{{ " + each("@v1", "@p1") + "if (" + equals("@v1", same, "@p2") + "; " + index("@v1") + "if (" + equals("@p1 [ @v1 ]", same, "@p2") + "}} ) return true " + shut + "return false"},
		{use: "Array.prototype.includes", pattern: "return @p1 . indexOf ( @p2 ) {{ !== - 1 ; != - 1 ; > - 1 ; >= 0 }}"},
		{use: "Array.prototype.indexOf", pattern: index("@v1") + "if (" + equals("@p1 [ @v1 ]", same, "@p2") + ") return @v1 " + shut + "return - 1"},
		{use: "Array.prototype.some", pattern: each("@v1", "@p1") + "if ( @p2 ( @v1 ) ) return true " + shut + "return false"},
		{use: "Array.prototype.every", pattern: each("@v1", "@p1") + "if ( ! @p2 ( @v1 ) ) return false " + shut + "return true"},
		{use: "Array.prototype.find", pattern: each("@v1", "@p1") + "if ( @p2 ( @v1 ) ) return @v1 " + shut + "{{ return undefined ; }}"},
		{use: "Array.prototype.map", pattern: empty + each("@v2", "@p1") + "@v1 . push ( @p2 ( @v2 ) ) " + shut + "return @v1"},
		{use: "Array.prototype.filter", pattern: empty + each("@v2", "@p1") + "if ( @p2 ( @v2 ) ) @v1 . push ( @v2 ) " + shut + "return @v1"},
		{use: "Array.prototype.flat", pattern: empty + each("@v2", "@p1") + "{{ @v1 . push ( ... @v2 ) ; " + each("@v3", "@v2") + "@v1 . push ( @v3 ) }} return @v1"},
		{use: "Array.prototype.flat", pattern: "return {{ @p1 . reduce ( ( @v1 , @v2 ) => {{ @v1 . concat ( @v2 ) ; [ ... @v1 , ... @v2 ] }} , [ ] {{ as TYPE ; }} ) ; [ ] . concat ( ... @p1 ) }}"},
		{use: "[...new Set(list)]", pattern: empty + each("@v2", "@p1") + "if ( ! @v1 . includes ( @v2 ) ) @v1 . push ( @v2 ) return @v1"},
		{use: "[...new Set(list)]", pattern: "return @p1 . filter ( ( @v1 , @v2 {{ , @v3 ; }} ) => {{ @p1 ; @v3 }} . indexOf ( @v1 ) " + same + " @v2 )"},
		{use: "structuredClone", pattern: "return JSON . parse ( JSON . stringify ( @p1 ) ) {{ as TYPE ; }}"},
		{use: "Object.hasOwn", pattern: "return Object . prototype . hasOwnProperty . call ( @p1 , @p2 )"},
		{use: "Object.fromEntries", pattern: "{{ const ; let }} @v1 {{ : TYPE ; }} = { } " + each("[ @v2 , @v3 ]", "@p1") + "@v1 [ @v2 ] = @v3 return @v1"},
		{use: "String.prototype.startsWith", pattern: "return @p1 . {{ indexOf ( @p2 ) " + same + " 0 ; {{ slice ; substring ; substr }} ( 0 , @p2 . length ) " + same + " @p2 }}"},
		{use: "String.prototype.endsWith", pattern: "return @p1 . {{ slice ; substring ; substr }} ( {{ @p1 . length ; }} - @p2 . length ) " + same + " @p2"},
		{use: "String.prototype.padStart", pattern: "{{ let @v1 = {{ @p1 ; String ( @p1 ) }} ; }} while ( ANY . length < ANY ) {{ @p1 = TYPE + @p1 return @p1 ; @v1 = TYPE + @v1 return @v1 }}"},
		{use: "String.prototype.replaceAll", pattern: "return @p1 . split ( @p2 ) . join ( @p3 )"},
		{use: "String.prototype.repeat", pattern: `let @v1 = " for ( let @v2 = 0 @v2 < @p1 @v2 ++ ) @v1 += @p2 return @v1`},
		{use: "Math.max", takes: "number", pattern: choice(">", "<", pick)},
		{use: "Math.min", takes: "number", pattern: choice("<", ">", pick)},
		{use: "Math.abs", takes: "number", pattern: pick("@p1 < 0", "- @p1", "@p1")},
	}
}

func pythonIdioms() []idiom {
	const each = "for @v1 in @p1 : @{ "
	start := func(value string) string { return "@v1 {{ : TYPE ; }} = " + value + " for @v2 in @p1 : @{ " }
	pick := func(test, a, b string) string {
		return "if " + test + " : @{ return " + a + " @} {{ return " + b + " ; else : @{ return " + b + " @} }}"
	}
	return []idiom{
		{use: "the in operator", pattern: each + "if" + equals("@v1", "==", "@p2") + ": @{ return True @} @} return False"},
		{use: "any", pattern: each + "if {{ @v1 ; @p2 ( @v1 ) }} : @{ return True @} @} return False"},
		{use: "all", pattern: each + "if not {{ @v1 ; @p2 ( @v1 ) }} : @{ return False @} @} return True"},
		{use: "sum", pattern: start("{{ 0 ; 0.0 }}") + "@v1 {{ += ; = @v1 + }} @v2 @} return @v1"},
		{use: "math.prod", pattern: start("1") + "@v1 {{ *= ; = @v1 * }} @v2 @} return @v1"},
		{use: "statistics.fmean", pattern: "return sum ( @p1 ) / len ( @p1 )"},
		{use: "max", pattern: "@v1 = @p1 [ 0 ] for @v2 in @p1 {{ [ 1 : ] ; }} : @{ if @v2 > @v1 : @{ @v1 = @v2 @} @} return @v1"},
		{use: "min", pattern: "@v1 = @p1 [ 0 ] for @v2 in @p1 {{ [ 1 : ] ; }} : @{ if @v2 < @v1 : @{ @v1 = @v2 @} @} return @v1"},
		{use: "max", pattern: "{{ " + choice(">", "<", pick) + " ; return @p1 if {{ @p1 {{ > ; >= }} @p2 ; @p2 {{ < ; <= }} @p1 }} else @p2 }}"},
		{use: "min", pattern: "{{ " + choice("<", ">", pick) + " ; return @p1 if {{ @p1 {{ < ; <= }} @p2 ; @p2 {{ > ; >= }} @p1 }} else @p2 }}"},
		{use: "abs", pattern: "{{ " + pick("@p1 < 0", "- @p1", "@p1") + " ; return - @p1 if @p1 < 0 else @p1 ; return @p1 if @p1 {{ > ; >= }} 0 else - @p1 }}"},
		{use: "math.gcd", pattern: "while @p1 {{ != 0 ; }} : @{ @p2 , @p1 = @p1 , @p2 % @p1 @} return @p2"},
		{use: "collections.Counter", pattern: start("{ }") + "{{ @v1 [ @v2 ] = @v1 . get ( @v2 , 0 ) + 1 ; if @v2 in @v1 : @{ @v1 [ @v2 ] += 1 @} else : @{ @v1 [ @v2 ] = 1 @} ; if @v2 not in @v1 : @{ @v1 [ @v2 ] = 0 @} @v1 [ @v2 ] += 1 }} @} return @v1"},
		{use: "itertools.chain.from_iterable", pattern: start("[ ]") + "{{ @v1 . extend ( @v2 ) ; @v1 += @v2 ; for @v3 in @v2 : @{ @v1 . append ( @v3 ) @} }} @} return @v1"},
		{use: "list(dict.fromkeys(items))", pattern: "@v1 {{ : TYPE ; }} = {{ set ( ) ; [ ] }} @v2 {{ : TYPE ; }} = {{ set ( ) ; [ ] }} for @v3 in @p1 : @{ if @v3 not in ANY : @{ ANY . {{ add ; append }} ( @v3 ) ANY . {{ add ; append }} ( @v3 ) @} @} return ANY"},
		{use: "itertools.batched (Python 3.12)", pattern: "{{ for @v1 in range ( 0 , len ( @p1 ) , @p2 ) : @{ yield @p1 [ @v1 : @v1 + @p2 ] @} ; return [ @p1 [ @v1 : @v1 + @p2 ] for @v1 in range ( 0 , len ( @p1 ) , @p2 ) ] }}"},
		{use: "str.removeprefix", pattern: "{{ " + pick("@p1 . startswith ( @p2 )", "@p1 [ len ( @p2 ) : ]", "@p1") + " ; return @p1 [ len ( @p2 ) : ] if @p1 . startswith ( @p2 ) else @p1 }}"},
		{use: "str.removesuffix", pattern: "{{ " + pick("{{ @p1 . endswith ( @p2 ) ; @p1 and @p2 . endswith ( @p1 ) }}", "ANY [ : - len ( ANY ) ]", "ANY") + " ; return @p1 [ : - len ( @p2 ) ] if @p1 . endswith ( @p2 ) else @p1 }}"},
	}
}

func rustIdioms() []idiom {
	const (
		item = "{{ & ; * ; }} "
		from = " in @p1 {{ . iter ( ) ; }} { "
		each = "for " + item + "@v1" + from
	)
	pick := func(test, a, b string) string {
		return "if " + test + " { {{ " + a + " } else { " + b + " } ; return " + a + " } " + b + " }}"
	}
	return []idiom{
		{use: "slice::contains", pattern: each + "if" + equals(item+"@v1", "==", item+"@p2") + "{ return true } } {{ return ; }} false"},
		{use: "Iterator::any", pattern: each + "if @p2 ( " + item + "@v1 ) { return true } } {{ return ; }} false"},
		{use: "Iterator::all", pattern: each + "if ! @p2 ( " + item + "@v1 ) { return false } } {{ return ; }} true"},
		{use: "Iterator::position", pattern: "for ( @v1 , " + item + "@v2 ) in @p1 . iter ( ) . enumerate ( ) { if" + equals(item+"@v2", "==", item+"@p2") + "{ return Some ( @v1 ) } } None"},
		{use: "Iterator::sum", pattern: "let mut @v1 {{ : TYPE ; }} = {{ 0 ; 0.0 }} for " + item + "@v2" + from + "@v1 += " + item + "@v2 } {{ return ; }} @v1"},
		{use: "Ord::max", pattern: choice(">", "<", pick)},
		{use: "Ord::min", pattern: choice("<", ">", pick)},
		{use: "Ord::clamp", pattern: "if @p1 < @p2 { @p2 } else if @p1 > @p3 { @p3 } else { @p1 }"},
		{use: "the numbers' own abs", pattern: pick("@p1 < {{ 0 ; 0.0 }}", "- @p1", "@p1")},
		{use: "the integers' own abs_diff", pattern: pick("@p1 {{ > ; >= }} @p2", "@p1 - @p2", "@p2 - @p1")},
		{use: "the integers' own div_ceil", pattern: "( @p1 + @p2 - 1 ) / @p2"},
		{use: "Option::unwrap_or", pattern: "match @p1 { Some ( @v1 ) => @v1 , None => @p2 }"},
		{use: "str::strip_prefix", pattern: "if @p1 . starts_with ( @p2 ) { Some ( & @p1 [ @p2 . len ( ) .. ] ) } else { None }"},
	}
}
