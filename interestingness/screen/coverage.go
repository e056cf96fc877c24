package screen

// Coverage says how much of a program could be run, and not only compiled. A @main counts as one function.
type Coverage struct {
	Run    int
	NotRun []NotRun
	// Left counts the functions that were still to do when the work was cut short. It is 0 if they had not been counted yet.
	Left int
}

// NotRun is a function that was only compiled.
type NotRun struct {
	Function string `json:"function"`
	Why      Why    `json:"why"`
	Detail   string `json:"detail,omitempty"`
}

// Why is the reason for that.
type Why string

// The reasons.
const (
	Unchanged  Why = "no pass changes it"
	NoRunner   Why = "the toolchain has no runner"
	NoInputs   Why = "no inputs could be made for it"
	NoLowering Why = "it cannot be lowered for the runner"
	Undefined  Why = "it has undefined behaviour"
	Fails      Why = "it fails to run without any pass"
	Varies     Why = "it prints something else in each run"
)

// report is what the caller of [Screen.Run] is told.
type report struct {
	Coverage
	screen *Screen
	found  func(Suspect) error
}

func (r *report) count(function string, notRun NotRun) {
	r.Left--
	if notRun.Why == "" {
		r.Run++
		return
	}
	notRun.Function = function
	r.NotRun = append(r.NotRun, notRun)
}

// suspect hands over a program once for each group of trials.
func (r *report) suspect(s Suspect, groups [][]int) error {
	for _, group := range groups {
		s.Trials = nil
		for _, trial := range group {
			s.Trials = append(s.Trials, r.screen.trials[trial].Trial)
		}
		if err := r.found(s); err != nil {
			return err
		}
	}
	return nil
}
