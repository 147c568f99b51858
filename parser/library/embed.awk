# Turns the files of include/ into the tables that headers.c reads: each file's text, where each of its
# declarations lies, and the names that they declare, sorted. Run it with LC_ALL=C, so that lengths are bytes.
#
# It relies on the files' format. A declaration starts on a line of its own, and ends with the first line that
# closes its brackets and ends in `;` or `}`. A file has at most one namespace, around all its declarations.

function fail(problem) {
    printf "%s:%d: %s\n", FILENAME, FNR, problem | "cat >&2"
    has_failed = 1
    exit 1
}

function quoted(line,    result, at, character) {
    for (at = 1; at <= length(line); at++) {
        character = substr(line, at, 1)
        result = result (character ~ /["\\?]/ ? "\\" : "") character
    }
    return "\"" result "\\n\""
}

function without_comments(line) {
    if (in_comment && !sub(/^.*\*\//, "", line))
        return ""
    gsub(/"[^"]*"|\/\*.*\*\/|\/\/.*/, "", line)
    in_comment = sub(/\/\*.*/, "", line)
    return line
}

# The name is the last word outside brackets before the parameters, the bases, the body or the initializer.
# Sets `kind`. An operator goes by its sign, and a deduction guide belongs to its class.
function declared_name(code,    name, words, angles, brackets, token) {
    while (match(code, /[A-Za-z_0-9]+|::|[^ ]/)) {
        token = substr(code, RSTART, RLENGTH)
        code = substr(code, RSTART + RLENGTH)
        if (!angles && !brackets) {
            if (token == "operator") {
                kind = "OPERATOR"
                return substr(code, 1, index(code, "(") - 1)
            }
            if (token ~ /^[=:;{]$/ || (token == "(" && name != "decltype" && name != "alignas")) {
                kind = token == "(" && words > 1 ? "FUNCTION" : "OTHER"
                return name
            }
            if (token ~ /^[A-Za-z_]/ && token != "template") {
                name = token
                words++
            }
        }
        brackets += (token == "(") - (token == ")")
        if (!brackets)
            angles += (token == "<") - (token == ">")
    }
    fail("this declaration has no name")
}

function add_section(first, second, needs_both) {
    sections = sections sprintf("    {{\"%s\", \"%s\"}, %s},\n", first, second, needs_both ? "true" : "false")
    return section_count++
}

function index_piece(name,    at) {
    for (at = name_count++; at > 0 && names[at - 1] > name ""; at--) {
        names[at] = names[at - 1]
        positions[at] = positions[at - 1]
    }
    names[at] = name
    positions[at] = count
}

# An enum goes by the names of its enumerators too, each of which must be given its value.
function add_piece(name, piece_kind) {
    rows = rows sprintf("    {%d, %d, %d, %d, %d, DECLARES_%s},\n", file, start, offset - start, section, head,
                        piece_kind)
    index_piece(name)
    while (declaration ~ /^ *enum / && match(declaration, /[A-Za-z_0-9]+ =/)) {
        index_piece(substr(declaration, RSTART, RLENGTH - 2))
        sub(/=/, "", declaration)
    }
    count++
    declaration = ""
}

function finish_file() {
    if (declaration != "")
        fail("the file before this one ends inside a declaration")
    print "    ;"
    files = files sprintf("    {\"<%s>\", text_%d, %d, \"%s\", %d, %d},\n", label, file, offset, space, opening, closing)
}

BEGIN {
    file = -1
    count = name_count = 0
    add_section("", "", 0)
}

FNR == 1 {
    if (file >= 0)
        finish_file()
    printf "static const char text_%d[] =\n", ++file
    label = FILENAME
    sub(/.*\//, "", label)
    offset = section = opening = closing = 0
    space = ""
}

{
    print "    " quoted($0)
    line_start = offset
    offset += length($0) + 1
    code = without_comments($0)
}

/^\/\* ---- / {
    section = $3 == "With" ? add_section($4, NF > 6 ? $6 : $4, $5 == "and") : 0
}

# The class is cut into its head, each later member, and its closing brace.
/^ +\/\* Read only if named: / {
    class = declared_name(declaration)
    head = count
    add_piece(class, "OTHER")
    depth = 0
}

class != "" && /^};/ {
    start = line_start
    add_piece(class, "OTHER")
    class = ""
    next
}

/^namespace / {
    space = $2
    opening = line_start
    next
}

/^} \/\/ namespace/ {
    closing = line_start
    next
}

code ~ /[^ ]/ && !(declaration == "" && code == "{") {
    if (declaration == "")
        start = line_start
    declaration = declaration " " code
    depth += gsub(/[({]/, "&", code) - gsub(/[)}]/, "&", code)
    if (!depth && code ~ /[;}] *$/) {
        name = declared_name(declaration)
        add_piece(name, class == "" ? kind : "MEMBER")
    }
}

END {
    if (has_failed)
        exit 1
    finish_file()
    printf "static const HeaderFile header_files[] = {\n%s};\n", files
    printf "static const Section sections[] = {\n%s};\n", sections
    printf "static const HeaderPiece pieces[] = {\n%s};\n", rows
    print "static const IndexEntry entries[] = {"
    for (at = 0; at < name_count; at++)
        printf "    {\"%s\", %d},\n", names[at], positions[at]
    print "};"
}
