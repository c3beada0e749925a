module jdbg

go 1.26
