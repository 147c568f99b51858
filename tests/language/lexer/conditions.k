#if // error: expected a value
#elif 1 + // error: expected a value
#elif (1 // error: expected ')'
#elif 1 ? 2 // error: expected ':'
#elif 1 2 // error: expected an operator
#elif 1 / 0 // error: division by zero
#elif 0 && 1 / 0
#elif 1.5 // error: integers only
#elif defined // error: 'defined' takes the name of one macro
#elif VERSION(2) // error: 'VERSION' is not a macro with parameters
#elif 2 − 1 // error: the Unicode minus sign
#elif 08 // error: it is octal
#elif 0x // error: has no digits
#elif 1lul // error: has a suffix that no integer has
#elif 18446744073709551616 // error: does not fit in 64 bits
#elif 'ab' // error: must hold exactly one byte
#elif '\400' // error: does not fit in a byte
#elif '\x' // error: no digits after it
#elif '\ud800' // error: names no character
#elif L'a' != 97 || u'é' != 0xe9 || U'\U0001F600' != 0x1f600 || u8'a' != 97 || L'\xffffffff' != -1 || u'a' < 0
#error a character with a prefix has the wrong value
#elif L'ab' // error: must hold exactly one character
#elif u'\U0001F600' // error: does not fit in its type
#elif 10_metres // error: user-defined literals are not supported
#elif 2ui // error: imaginary numbers are not supported
#elif 18446744073709551615
#endif
