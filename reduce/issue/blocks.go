package issue

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mlir-reduce-diff/mlirtext/paste"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blockKind is how a piece of a report is marked up.
type blockKind int

const (
	proseBlock blockKind = iota
	fencedBlock
	indentedBlock
	inlineBlock
)

// block is a piece of a report.
type block struct {
	kind blockKind
	text string
	info []string // the words after an opening fence
	line int      // how many lines of the report come before it
}

// Words after an opening fence by which a report that we wrote says what a block is. Trackers do not show them.
const (
	BaselineMark = "baseline"
	VariantMark  = "variant"
	OutputMark   = "output"
	ExpectedMark = "expected"
)

// mark returns what a block is marked as, and for which release if it says so, as in "sh baseline 19".
func (b block) mark() (mark string, release int) {
	if len(b.info) > 1 {
		mark = b.info[1]
	}
	if len(b.info) > 2 {
		if number, err := strconv.ParseUint(b.info[2], 10, 16); err == nil {
			release = int(number)
		}
	}
	return mark, release
}

var (
	lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// gluedFence is a fence that was typed at the end of a line of code or prose.
	gluedFence  = regexp.MustCompile("(?m)^([^`\n]*[^`\\s>])```[ \t]*$")
	fenceLine   = regexp.MustCompile("(?m)^[ \t>]*(```|~~~)")
	htmlCode    = regexp.MustCompile(`(?is)<pre\b[^>]*>(.*?)</pre>|<code\b[^>]*>(.*?)</code>`)
	htmlInCode  = regexp.MustCompile(`(?i)</?(span|code)\b[^<>\n]*>|<a href[^<>\n]*>|</a>`)
	htmlNewline = regexp.MustCompile(`(?i)<br ?/?>\n?`)
)

// blocksOf cuts a report into prose and code, in order.
func blocksOf(report string) []block {
	report = gluedFence.ReplaceAllStringFunc(report, func(line string) string {
		if strings.Contains(line, "//") {
			return line
		}
		return strings.Replace(line, "```", "\n```", 1)
	})
	blocks := markdownBlocks(report)
	if unwrapped, code := unwrapHTML(report, blocks); unwrapped != report {
		blocks = append(markdownBlocks(unwrapped), code...)
		slices.SortStableFunc(blocks, func(a, b block) int { return cmp.Compare(a.line, b.line) })
	}
	return blocks
}

// unwrapHTML takes the code out of <pre> and <code>, and leaves the Markdown
// that issue mail wraps in <pre>. An HTML parser will not do, since that mail
// does not escape the angle brackets of types.
func unwrapHTML(report string, blocks []block) (markdown string, code []block) {
	lines := newLineIndex(report)
	fenced := map[int]bool{}
	for _, b := range blocks {
		for i := 0; b.kind == fencedBlock && i < strings.Count(b.text, "\n"); i++ {
			fenced[b.line+i] = true
		}
	}
	var out strings.Builder
	done := 0
	for _, match := range htmlCode.FindAllStringSubmatchIndex(report, -1) {
		line := lines.at(match[0])
		if fenced[line] {
			continue
		}
		inner := report[max(match[2], match[4]):max(match[3], match[5])]
		inner = htmlInCode.ReplaceAllString(htmlNewline.ReplaceAllString(inner, "\n"), "")
		inner = lineEndings.Replace(paste.PlainSpaces(html.UnescapeString(inner)))
		out.WriteString(report[done:match[0]])
		done = match[1]
		if fenceLine.MatchString(inner) {
			out.WriteString(inner)
			continue
		}
		kind := fencedBlock
		if match[2] < 0 && !strings.Contains(inner, "\n") {
			kind = inlineBlock
		}
		code = append(code, block{kind: kind, text: inner, line: line})
		out.WriteString(strings.Repeat("\n", strings.Count(report[match[0]:match[1]], "\n")))
	}
	return out.String() + report[done:], code
}

// markdownParser knows no HTML, so that tags such as <details> hide no code, and of inline markup only code.
func markdownParser() parser.Parser {
	blockParsers := slices.DeleteFunc(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser()
	})
	return parser.NewParser(parser.WithBlockParsers(blockParsers...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 0)))
}

// deepNesting matches the marks of quotes and lists at the start of a line, and keeps as many as any mail has.
// The parser takes time in the square of their number.
var deepNesting = regexp.MustCompile(`(?m)^((?:[ \t]*(?:>|(?:[-+*]|\d+[.)])[ \t])){32})(?:[ \t]*(?:>|(?:[-+*]|\d+[.)])[ \t]))+`)

func markdownBlocks(report string) []block {
	report = deepNesting.ReplaceAllString(report, "$1")
	source, lines := []byte(report), newLineIndex(report)
	var blocks []block
	add := func(kind blockKind, segments []text.Segment, info string) {
		b := block{kind: kind, info: strings.Fields(info)}
		var content strings.Builder
		// What follows the fence may be the first line of the code.
		if len(b.info) > 1 && (invokesTool(info) || startsProgram(info)) {
			content.WriteString(info + "\n")
			b.info, b.line = nil, -1
		}
		for _, segment := range segments {
			content.Write(segment.Value(source))
		}
		b.text = content.String()
		if len(segments) > 0 {
			b.line += lines.at(segments[0].Start)
		}
		b.line = max(b.line, 0)
		blocks = append(blocks, b)
	}
	all := func(node ast.Node) []text.Segment { return node.Lines().Sliced(0, node.Lines().Len()) }
	_ = ast.Walk(markdownParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			info := ""
			if node.Info != nil {
				info = string(node.Info.Value(source))
			}
			add(fencedBlock, all(node), info)
		case *ast.CodeBlock:
			add(indentedBlock, all(node), "")
		case *ast.CodeSpan:
			var segments []text.Segment
			for child := node.FirstChild(); child != nil; child = child.NextSibling() {
				if part, ok := child.(*ast.Text); ok {
					segments = append(segments, part.Segment)
				}
			}
			add(inlineBlock, segments, "")
		case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
			add(proseBlock, all(node), "")
		}
		return ast.WalkContinue, nil
	})
	return blocks
}

// lineIndex holds the offsets of a text's line endings.
type lineIndex []int

func newLineIndex(s string) lineIndex {
	var index lineIndex
	for i := range len(s) {
		if s[i] == '\n' {
			index = append(index, i)
		}
	}
	return index
}

// at returns how many lines end before an offset.
func (index lineIndex) at(offset int) int {
	line, _ := slices.BinarySearch(index, offset)
	return line
}
