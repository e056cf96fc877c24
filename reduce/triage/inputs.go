package triage

import "mlir-reduce-diff/reduce/internal/campaign"

// input is one finding, as it lies on disk.
type input struct {
	path   string // as the user would spell it
	isCase bool   // a folder with a case.json
	name   string // unique among the inputs
	folder string // for its results, within the store
}

func findInputs(paths []string, dir string) ([]campaign.Input, error) {
	return campaign.Search{
		Output: dir, Reserved: []string{summaryFile, pageFile},
		What: "findings", Endings: []string{".mlir", ".mlirbc", ".md", ".txt"}, Markers: []string{markerFile},
	}.Find(paths)
}

func inputsOf(found []campaign.Input) []input {
	inputs := make([]input, len(found))
	for i, in := range found {
		inputs[i] = input{in.Path, in.IsCase, in.Name, in.Folder}
	}
	return inputs
}
