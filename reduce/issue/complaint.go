package issue

import "regexp"

var (
	saysCrash = regexp.MustCompile(`(?i)\b(crash|seg(mentation )?fault|stack dump|assertion|abort|SIG[A-Z]{3,4}\b|hangs?\b|core dumped|` +
		`LLVM ERROR|` +
		`unreachable exec|(infinite|endless) loop|never (terminates|finishes|ends)|out of memory)`)
	saysError = regexp.MustCompile(`(?i)\b(error:|fail(s|ed)? to (legalize|verify)|verifi(er|cation) (error|fail|reject)|` +
		`fails? (in )?(the )?verifi|` +
		`invalid IR|not verify)`)
	saysWrong = regexp.MustCompile(`(?i)\b(miscompil|(wrong|incorrect|inconsistent|different) (code|result|output|value|answer|number)|` +
		`(result|output|value)s? (is|are) (wrong|incorrect))`)
	saysUB = regexp.MustCompile(`(?i)\bundefined behaviou?r`)

	// failedCheck matches what only a build with assertions or a sanitizer prints.
	failedCheck = regexp.MustCompile(`\bAssertion [\x60'‘]|\bAssertion failed: |(?i:\bassertion fail(?:ure|ed):? [\x60"'])|` +
		`\bUNREACHABLE executed|` +
		`\b(?:Address|Leak|Memory|Thread|UndefinedBehavior)Sanitizer: |\.(?:cpp|h|inc):\d+:\d+: runtime error: `)
	saysUnreachable = regexp.MustCompile(`\bllvm_unreachable\b`)
	// diagnosticLine matches a line that a tool printed, which may use any words.
	diagnosticLine = regexp.MustCompile(`(?m)^.*(?:\bAssertion [\x60'‘]|\bAssertion failed: |: error: |LLVM ERROR).*$`)
)

// complaint is what a report says went wrong. It only decides which reading is tried first.
type complaint struct {
	crash, diagnostic, wrongResult, undefined bool
	// assertion is set if the symptom is one that a build without assertions cannot show.
	assertion bool
}

// complaintOf reads a whole report, its prose, and all that is neither program nor command.
func complaintOf(report, prose, remarks string) complaint {
	c := complaint{
		crash:       saysCrash.MatchString(remarks),
		diagnostic:  saysError.MatchString(remarks),
		wrongResult: saysWrong.MatchString(diagnosticLine.ReplaceAllString(remarks, "")),
		undefined:   saysUB.MatchString(remarks),
	}
	c.assertion = !c.wrongResult && (failedCheck.MatchString(report) || saysUnreachable.MatchString(prose))
	return c
}

// failure reports whether the complaint is about a command that does not get to its end.
func (c complaint) failure() bool {
	return (c.crash || c.diagnostic || c.assertion) && !c.wrongResult
}
