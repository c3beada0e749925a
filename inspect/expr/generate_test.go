package expr_test

import (
	"math/rand/v2"
	"strings"
)

// grammar lists what each capital in angle brackets can become. The first row
// of each has no such symbols, and is all that is used at the greatest depth.
// N is mostly numeric and I mostly integral, so that javac rejects some.
var grammar = map[byte][2]string{
	'I': {
		`b;s;c;i;j;wi;wj;wc;wb;count;total;boxed;SMALL;LARGE;0;1;-1;7;33;127;128;65535;0x80000000;2147483647;5L;-9223372036854775808L;'a';'\uffff';bytes[0];longs[1];chars[k];names.length`,
		`<I> <o> <I>;(<I> <o> <I>);(<I> <a> <I>);~<I>;- <I>;+ <I>;(byte) <N>;(short) <N>;(char) <N>;(int) <N>;(long) <N>;(<Z> ? <I> : <I>);` +
			`(<V> = <I>);(<V> <a>= <N>);(<V> <o>= <I>);<V>++ ; --<V>;longs[<I> & 3];Math.max(<I>, <I>);sum(<I>, <I>);(<S>).length();(int) <R>;none`,
	},
	'N': {
		`f;d;wd;ratio;0.0;-0.0;0.1f;1e300;1e-45f;Double.NaN;Float.POSITIVE_INFINITY;3e9;i;c;wi`,
		`<I>;<I>;<N> <a> <N>;(<N> <a> <N>);- <N>;(float) <N>;(double) <N>;(<Z> ? <N> : <N>);(<W> = <N>);(<W> <a>= <N>);<W>-- ;Math.abs(<N>);Math.round(<N>);(<N> <o> <N>)`,
	},
	'Z': {
		`z;wz;true;false`,
		`<N> <r> <N>;(<I> <r> <I>);(<R> == <R>);(<S> != <S>);!(<Z>);<Z> <l> <Z>;(<Z> <l> <Z>);(<Z> ? <Z> : <Z>);(<R> instanceof <T>);(z ^= <Z>);(wz = <Z>);(<S>).equals(<A>)`,
	},
	'S': {
		`text;TEXT;"";"ab";names[2]`,
		`(<S> + <A>);(<A> + <S>);<I> + <I> + <S>;(text += <A>);(names[k] += <A>);pick(<A>);pick(<A>, <A>);pick(<A>, <A>, <A>);String.valueOf(<N>);(<Z> ? <S> : <S>);(String) <R>`,
	},
	'R': {`o;os;wi;wj;boxed;none;text`, `((<T>) <A>);(o = <A>);(<Z> ? <A> : <A>);(<Z> ? <R> : null)`},
	'A': {`i;text;z;o`, `<I>;<I>;<N>;<N>;(<Z>);<S>;<R>`},
	'V': {`b;s;c;i;j;wi;wj;wc;wb;count;total;boxed;bytes[k];longs[0];chars[1]`},
	'W': {`f;d;wd;ratio;i`},
	'T': {`Object;Number;Integer;Long;String;Character`},
	'a': {`+;-;*;/;%`},
	'o': {`&;|;^;<<;>>;>>>`},
	'r': {`==;!=;<;<=;>;>=`},
	'l': {`&&;||;&;|;^;==;!=`},
}

func generate(random *rand.Rand, symbol byte, depth int) string {
	row := grammar[symbol][0]
	if deeper := grammar[symbol][1]; deeper != "" && depth > 0 && (symbol == 'A' || random.IntN(5) > 0) {
		row = deeper
	}
	choices := strings.Split(row, ";")
	template := choices[random.IntN(len(choices))]
	var text strings.Builder
	for i := 0; i < len(template); i++ {
		if template[i] == '<' && i+2 < len(template) && template[i+2] == '>' {
			text.WriteString(generate(random, template[i+1], depth-1))
			i += 2
		} else {
			text.WriteByte(template[i])
		}
	}
	return text.String()
}
