package syntax

func jsIdioms() []Idiom {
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
	return []Idiom{
		{Use: "Array.prototype.includes", Pattern: "{{ " + each("@v1", "@p1") + "if (" + equals("@v1", same, "@p2") + "; " + index("@v1") + "if (" + equals("@p1 [ @v1 ]", same, "@p2") + "}} ) return true " + shut + "return false"},
		{Use: "Array.prototype.includes", Pattern: "return @p1 . indexOf ( @p2 ) {{ !== - 1 ; != - 1 ; > - 1 ; >= 0 }}"},
		{Use: "Array.prototype.indexOf", Pattern: index("@v1") + "if (" + equals("@p1 [ @v1 ]", same, "@p2") + ") return @v1 " + shut + "return - 1"},
		{Use: "Array.prototype.some", Pattern: each("@v1", "@p1") + "if ( @p2 ( @v1 ) ) return true " + shut + "return false"},
		{Use: "Array.prototype.every", Pattern: each("@v1", "@p1") + "if ( ! @p2 ( @v1 ) ) return false " + shut + "return true"},
		{Use: "Array.prototype.find", Pattern: each("@v1", "@p1") + "if ( @p2 ( @v1 ) ) return @v1 " + shut + "{{ return undefined ; }}"},
		{Use: "Array.prototype.map", Pattern: empty + each("@v2", "@p1") + "@v1 . push ( @p2 ( @v2 ) ) " + shut + "return @v1"},
		{Use: "Array.prototype.filter", Pattern: empty + each("@v2", "@p1") + "if ( @p2 ( @v2 ) ) @v1 . push ( @v2 ) " + shut + "return @v1"},
		{Use: "Array.prototype.flat", Pattern: empty + each("@v2", "@p1") + "{{ @v1 . push ( ... @v2 ) ; " + each("@v3", "@v2") + "@v1 . push ( @v3 ) }} return @v1"},
		{Use: "Array.prototype.flat", Pattern: "return {{ @p1 . reduce ( ( @v1 , @v2 ) => {{ @v1 . concat ( @v2 ) ; [ ... @v1 , ... @v2 ] }} , [ ] {{ as TYPE ; }} ) ; [ ] . concat ( ... @p1 ) }}"},
		{Use: "[...new Set(list)]", Pattern: empty + each("@v2", "@p1") + "if ( ! @v1 . includes ( @v2 ) ) @v1 . push ( @v2 ) return @v1"},
		{Use: "[...new Set(list)]", Pattern: "return @p1 . filter ( ( @v1 , @v2 {{ , @v3 ; }} ) => {{ @p1 ; @v3 }} . indexOf ( @v1 ) " + same + " @v2 )"},
		{Use: "structuredClone", Pattern: "return JSON . parse ( JSON . stringify ( @p1 ) ) {{ as TYPE ; }}"},
		{Use: "Object.hasOwn", Pattern: "return Object . prototype . hasOwnProperty . call ( @p1 , @p2 )"},
		{Use: "Object.fromEntries", Pattern: "{{ const ; let }} @v1 {{ : TYPE ; }} = { } " + each("[ @v2 , @v3 ]", "@p1") + "@v1 [ @v2 ] = @v3 return @v1"},
		{Use: "String.prototype.startsWith", Pattern: "return @p1 . {{ indexOf ( @p2 ) " + same + " 0 ; {{ slice ; substring ; substr }} ( 0 , @p2 . length ) " + same + " @p2 }}"},
		{Use: "String.prototype.endsWith", Pattern: "return @p1 . {{ slice ; substring ; substr }} ( {{ @p1 . length ; }} - @p2 . length ) " + same + " @p2"},
		{Use: "String.prototype.padStart", Pattern: "{{ let @v1 = {{ @p1 ; String ( @p1 ) }} ; }} while ( ANY . length < ANY ) {{ @p1 = TYPE + @p1 return @p1 ; @v1 = TYPE + @v1 return @v1 }}"},
		{Use: "String.prototype.replaceAll", Pattern: "return @p1 . split ( @p2 ) . join ( @p3 )"},
		{Use: "String.prototype.repeat", Pattern: `let @v1 = " for ( let @v2 = 0 @v2 < @p1 @v2 ++ ) @v1 += @p2 return @v1`},
		{Use: "Math.max", Takes: "number", Pattern: choice(">", "<", pick)},
		{Use: "Math.min", Takes: "number", Pattern: choice("<", ">", pick)},
		{Use: "Math.abs", Takes: "number", Pattern: pick("@p1 < 0", "- @p1", "@p1")},
	}
}
