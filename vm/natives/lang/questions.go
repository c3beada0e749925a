package lang

import (
	"jdbg/vm/options"
	"jdbg/vm/rt"
)

// question is a static method of the class library that prints the answer to an option such as -version.
type question struct {
	class, name, descriptor string
	args                    []rt.Value
}

// questions lists what the command line asks, in the order that java answers.
func questions(c *rt.Call) []question {
	const launcher = "sun/launcher/LauncherHelper"
	var asked []question
	o := c.Options
	if o.ShowSettings != "" {
		asked = append(asked, question{launcher, "showSettings", "(ZLjava/lang/String;JJJ)V", []rt.Value{
			rt.Bool(true), rt.Ref(c.NewString(o.ShowSettings)), rt.Long(o.InitialHeap), 0, rt.Long(o.MaxHeap), 0, rt.Long(o.StackSize), 0,
		}})
	}
	switch {
	case o.ListModules:
		asked = append(asked, question{launcher, "listModules", "()V", nil})
	case o.DescribeModule != "":
		name := rt.Ref(c.NewString(o.DescribeModule))
		asked = append(asked, question{launcher, "describeModule", "(Ljava/lang/String;)V", []rt.Value{name}})
	case o.Version != options.None:
		asked = append(asked, question{"java/lang/VersionProps", "print", "(Z)V", []rt.Value{rt.Bool(!o.Version.ToStdout())}})
	}
	return asked
}

func answerQuestion(c *rt.Call) error {
	q := questions(c)[c.Int(0)]
	class := c.BootClass(q.class)
	if err := c.Thread.Initialize(class); err != nil {
		return err
	}
	return c.Become(class.DeclaredMethod(q.name, q.descriptor), q.args...)
}
