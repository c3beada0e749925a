package bytecode

// The opcodes, with the values of JVMS chapter 6.
const (
	Nop Op = iota
	AconstNull
	IconstM1
	Iconst0
	Iconst1
	Iconst2
	Iconst3
	Iconst4
	Iconst5
	Lconst0
	Lconst1
	Fconst0
	Fconst1
	Fconst2
	Dconst0
	Dconst1
	Bipush
	Sipush
	Ldc
	LdcW
	Ldc2W
	Iload
	Lload
	Fload
	Dload
	Aload
	Iload0
	Iload1
	Iload2
	Iload3
	Lload0
	Lload1
	Lload2
	Lload3
	Fload0
	Fload1
	Fload2
	Fload3
	Dload0
	Dload1
	Dload2
	Dload3
	Aload0
	Aload1
	Aload2
	Aload3
	Iaload
	Laload
	Faload
	Daload
	Aaload
	Baload
	Caload
	Saload
	Istore
	Lstore
	Fstore
	Dstore
	Astore
	Istore0
	Istore1
	Istore2
	Istore3
	Lstore0
	Lstore1
	Lstore2
	Lstore3
	Fstore0
	Fstore1
	Fstore2
	Fstore3
	Dstore0
	Dstore1
	Dstore2
	Dstore3
	Astore0
	Astore1
	Astore2
	Astore3
	Iastore
	Lastore
	Fastore
	Dastore
	Aastore
	Bastore
	Castore
	Sastore
	Pop
	Pop2
	Dup
	DupX1
	DupX2
	Dup2
	Dup2X1
	Dup2X2
	Swap
	Iadd
	Ladd
	Fadd
	Dadd
	Isub
	Lsub
	Fsub
	Dsub
	Imul
	Lmul
	Fmul
	Dmul
	Idiv
	Ldiv
	Fdiv
	Ddiv
	Irem
	Lrem
	Frem
	Drem
	Ineg
	Lneg
	Fneg
	Dneg
	Ishl
	Lshl
	Ishr
	Lshr
	Iushr
	Lushr
	Iand
	Land
	Ior
	Lor
	Ixor
	Lxor
	Iinc
	I2l
	I2f
	I2d
	L2i
	L2f
	L2d
	F2i
	F2l
	F2d
	D2i
	D2l
	D2f
	I2b
	I2c
	I2s
	Lcmp
	Fcmpl
	Fcmpg
	Dcmpl
	Dcmpg
	Ifeq
	Ifne
	Iflt
	Ifge
	Ifgt
	Ifle
	IfIcmpeq
	IfIcmpne
	IfIcmplt
	IfIcmpge
	IfIcmpgt
	IfIcmple
	IfAcmpeq
	IfAcmpne
	Goto
	Jsr
	Ret
	Tableswitch
	Lookupswitch
	Ireturn
	Lreturn
	Freturn
	Dreturn
	Areturn
	Return
	Getstatic
	Putstatic
	Getfield
	Putfield
	Invokevirtual
	Invokespecial
	Invokestatic
	Invokeinterface
	Invokedynamic
	New
	Newarray
	Anewarray
	Arraylength
	Athrow
	Checkcast
	Instanceof
	Monitorenter
	Monitorexit
	Wide
	Multianewarray
	Ifnull
	Ifnonnull
	GotoW
	JsrW
)

// opcodes describes each instruction. See opcode for the columns.
var opcodes = [256]opcode{
	Nop:             {"nop", operandNone, "", "", Nop, 0},
	AconstNull:      {"aconst_null", operandNone, "", "A", AconstNull, 0},
	IconstM1:        {"iconst_m1", operandNone, "", "I", Sipush, -1},
	Iconst0:         {"iconst_0", operandNone, "", "I", Sipush, 0},
	Iconst1:         {"iconst_1", operandNone, "", "I", Sipush, 1},
	Iconst2:         {"iconst_2", operandNone, "", "I", Sipush, 2},
	Iconst3:         {"iconst_3", operandNone, "", "I", Sipush, 3},
	Iconst4:         {"iconst_4", operandNone, "", "I", Sipush, 4},
	Iconst5:         {"iconst_5", operandNone, "", "I", Sipush, 5},
	Lconst0:         {"lconst_0", operandNone, "", "J", Lconst0, 0},
	Lconst1:         {"lconst_1", operandNone, "", "J", Lconst1, 0},
	Fconst0:         {"fconst_0", operandNone, "", "F", Fconst0, 0},
	Fconst1:         {"fconst_1", operandNone, "", "F", Fconst1, 0},
	Fconst2:         {"fconst_2", operandNone, "", "F", Fconst2, 0},
	Dconst0:         {"dconst_0", operandNone, "", "D", Dconst0, 0},
	Dconst1:         {"dconst_1", operandNone, "", "D", Dconst1, 0},
	Bipush:          {"bipush", operandByte, "", "I", Sipush, 0},
	Sipush:          {"sipush", operandShort, "", "I", Sipush, 0},
	Ldc:             {"ldc", operandPool8, "", "", Ldc, 0},
	LdcW:            {"ldc_w", operandPool, "", "", Ldc, 0},
	Ldc2W:           {"ldc2_w", operandPool, "", "", Ldc, 0},
	Iload:           {"iload", operandLocal, "", "I", Iload, 0},
	Lload:           {"lload", operandLocal, "", "J", Lload, 0},
	Fload:           {"fload", operandLocal, "", "F", Fload, 0},
	Dload:           {"dload", operandLocal, "", "D", Dload, 0},
	Aload:           {"aload", operandLocal, "", "A", Aload, 0},
	Iload0:          {"iload_0", operandNone, "", "I", Iload, 0},
	Iload1:          {"iload_1", operandNone, "", "I", Iload, 1},
	Iload2:          {"iload_2", operandNone, "", "I", Iload, 2},
	Iload3:          {"iload_3", operandNone, "", "I", Iload, 3},
	Lload0:          {"lload_0", operandNone, "", "J", Lload, 0},
	Lload1:          {"lload_1", operandNone, "", "J", Lload, 1},
	Lload2:          {"lload_2", operandNone, "", "J", Lload, 2},
	Lload3:          {"lload_3", operandNone, "", "J", Lload, 3},
	Fload0:          {"fload_0", operandNone, "", "F", Fload, 0},
	Fload1:          {"fload_1", operandNone, "", "F", Fload, 1},
	Fload2:          {"fload_2", operandNone, "", "F", Fload, 2},
	Fload3:          {"fload_3", operandNone, "", "F", Fload, 3},
	Dload0:          {"dload_0", operandNone, "", "D", Dload, 0},
	Dload1:          {"dload_1", operandNone, "", "D", Dload, 1},
	Dload2:          {"dload_2", operandNone, "", "D", Dload, 2},
	Dload3:          {"dload_3", operandNone, "", "D", Dload, 3},
	Aload0:          {"aload_0", operandNone, "", "A", Aload, 0},
	Aload1:          {"aload_1", operandNone, "", "A", Aload, 1},
	Aload2:          {"aload_2", operandNone, "", "A", Aload, 2},
	Aload3:          {"aload_3", operandNone, "", "A", Aload, 3},
	Iaload:          {"iaload", operandNone, "AI", "I", Iaload, 0},
	Laload:          {"laload", operandNone, "AI", "J", Laload, 0},
	Faload:          {"faload", operandNone, "AI", "F", Faload, 0},
	Daload:          {"daload", operandNone, "AI", "D", Daload, 0},
	Aaload:          {"aaload", operandNone, "AI", "A", Aaload, 0},
	Baload:          {"baload", operandNone, "AI", "I", Baload, 0},
	Caload:          {"caload", operandNone, "AI", "I", Caload, 0},
	Saload:          {"saload", operandNone, "AI", "I", Saload, 0},
	Istore:          {"istore", operandLocal, "I", "", Istore, 0},
	Lstore:          {"lstore", operandLocal, "J", "", Lstore, 0},
	Fstore:          {"fstore", operandLocal, "F", "", Fstore, 0},
	Dstore:          {"dstore", operandLocal, "D", "", Dstore, 0},
	Astore:          {"astore", operandLocal, "A", "", Astore, 0},
	Istore0:         {"istore_0", operandNone, "I", "", Istore, 0},
	Istore1:         {"istore_1", operandNone, "I", "", Istore, 1},
	Istore2:         {"istore_2", operandNone, "I", "", Istore, 2},
	Istore3:         {"istore_3", operandNone, "I", "", Istore, 3},
	Lstore0:         {"lstore_0", operandNone, "J", "", Lstore, 0},
	Lstore1:         {"lstore_1", operandNone, "J", "", Lstore, 1},
	Lstore2:         {"lstore_2", operandNone, "J", "", Lstore, 2},
	Lstore3:         {"lstore_3", operandNone, "J", "", Lstore, 3},
	Fstore0:         {"fstore_0", operandNone, "F", "", Fstore, 0},
	Fstore1:         {"fstore_1", operandNone, "F", "", Fstore, 1},
	Fstore2:         {"fstore_2", operandNone, "F", "", Fstore, 2},
	Fstore3:         {"fstore_3", operandNone, "F", "", Fstore, 3},
	Dstore0:         {"dstore_0", operandNone, "D", "", Dstore, 0},
	Dstore1:         {"dstore_1", operandNone, "D", "", Dstore, 1},
	Dstore2:         {"dstore_2", operandNone, "D", "", Dstore, 2},
	Dstore3:         {"dstore_3", operandNone, "D", "", Dstore, 3},
	Astore0:         {"astore_0", operandNone, "A", "", Astore, 0},
	Astore1:         {"astore_1", operandNone, "A", "", Astore, 1},
	Astore2:         {"astore_2", operandNone, "A", "", Astore, 2},
	Astore3:         {"astore_3", operandNone, "A", "", Astore, 3},
	Iastore:         {"iastore", operandNone, "AII", "", Iastore, 0},
	Lastore:         {"lastore", operandNone, "AIJ", "", Lastore, 0},
	Fastore:         {"fastore", operandNone, "AIF", "", Fastore, 0},
	Dastore:         {"dastore", operandNone, "AID", "", Dastore, 0},
	Aastore:         {"aastore", operandNone, "AIA", "", Aastore, 0},
	Bastore:         {"bastore", operandNone, "AII", "", Bastore, 0},
	Castore:         {"castore", operandNone, "AII", "", Castore, 0},
	Sastore:         {"sastore", operandNone, "AII", "", Sastore, 0},
	Pop:             {"pop", operandNone, "a", "", Pop, 0},
	Pop2:            {"pop2", operandNone, "ab", "", Pop2, 0},
	Dup:             {"dup", operandNone, "a", "aa", Dup, 0},
	DupX1:           {"dup_x1", operandNone, "ab", "bab", DupX1, 0},
	DupX2:           {"dup_x2", operandNone, "abc", "cabc", DupX2, 0},
	Dup2:            {"dup2", operandNone, "ab", "abab", Dup2, 0},
	Dup2X1:          {"dup2_x1", operandNone, "abc", "bcabc", Dup2X1, 0},
	Dup2X2:          {"dup2_x2", operandNone, "abcd", "cdabcd", Dup2X2, 0},
	Swap:            {"swap", operandNone, "ab", "ba", Swap, 0},
	Iadd:            {"iadd", operandNone, "II", "I", Iadd, 0},
	Ladd:            {"ladd", operandNone, "JJ", "J", Ladd, 0},
	Fadd:            {"fadd", operandNone, "FF", "F", Fadd, 0},
	Dadd:            {"dadd", operandNone, "DD", "D", Dadd, 0},
	Isub:            {"isub", operandNone, "II", "I", Isub, 0},
	Lsub:            {"lsub", operandNone, "JJ", "J", Lsub, 0},
	Fsub:            {"fsub", operandNone, "FF", "F", Fsub, 0},
	Dsub:            {"dsub", operandNone, "DD", "D", Dsub, 0},
	Imul:            {"imul", operandNone, "II", "I", Imul, 0},
	Lmul:            {"lmul", operandNone, "JJ", "J", Lmul, 0},
	Fmul:            {"fmul", operandNone, "FF", "F", Fmul, 0},
	Dmul:            {"dmul", operandNone, "DD", "D", Dmul, 0},
	Idiv:            {"idiv", operandNone, "II", "I", Idiv, 0},
	Ldiv:            {"ldiv", operandNone, "JJ", "J", Ldiv, 0},
	Fdiv:            {"fdiv", operandNone, "FF", "F", Fdiv, 0},
	Ddiv:            {"ddiv", operandNone, "DD", "D", Ddiv, 0},
	Irem:            {"irem", operandNone, "II", "I", Irem, 0},
	Lrem:            {"lrem", operandNone, "JJ", "J", Lrem, 0},
	Frem:            {"frem", operandNone, "FF", "F", Frem, 0},
	Drem:            {"drem", operandNone, "DD", "D", Drem, 0},
	Ineg:            {"ineg", operandNone, "I", "I", Ineg, 0},
	Lneg:            {"lneg", operandNone, "J", "J", Lneg, 0},
	Fneg:            {"fneg", operandNone, "F", "F", Fneg, 0},
	Dneg:            {"dneg", operandNone, "D", "D", Dneg, 0},
	Ishl:            {"ishl", operandNone, "II", "I", Ishl, 0},
	Lshl:            {"lshl", operandNone, "JI", "J", Lshl, 0},
	Ishr:            {"ishr", operandNone, "II", "I", Ishr, 0},
	Lshr:            {"lshr", operandNone, "JI", "J", Lshr, 0},
	Iushr:           {"iushr", operandNone, "II", "I", Iushr, 0},
	Lushr:           {"lushr", operandNone, "JI", "J", Lushr, 0},
	Iand:            {"iand", operandNone, "II", "I", Iand, 0},
	Land:            {"land", operandNone, "JJ", "J", Land, 0},
	Ior:             {"ior", operandNone, "II", "I", Ior, 0},
	Lor:             {"lor", operandNone, "JJ", "J", Lor, 0},
	Ixor:            {"ixor", operandNone, "II", "I", Ixor, 0},
	Lxor:            {"lxor", operandNone, "JJ", "J", Lxor, 0},
	Iinc:            {"iinc", operandIncrement, "", "", Iinc, 0},
	I2l:             {"i2l", operandNone, "I", "J", I2l, 0},
	I2f:             {"i2f", operandNone, "I", "F", I2f, 0},
	I2d:             {"i2d", operandNone, "I", "D", I2d, 0},
	L2i:             {"l2i", operandNone, "J", "I", L2i, 0},
	L2f:             {"l2f", operandNone, "J", "F", L2f, 0},
	L2d:             {"l2d", operandNone, "J", "D", L2d, 0},
	F2i:             {"f2i", operandNone, "F", "I", F2i, 0},
	F2l:             {"f2l", operandNone, "F", "J", F2l, 0},
	F2d:             {"f2d", operandNone, "F", "D", F2d, 0},
	D2i:             {"d2i", operandNone, "D", "I", D2i, 0},
	D2l:             {"d2l", operandNone, "D", "J", D2l, 0},
	D2f:             {"d2f", operandNone, "D", "F", D2f, 0},
	I2b:             {"i2b", operandNone, "I", "I", I2b, 0},
	I2c:             {"i2c", operandNone, "I", "I", I2c, 0},
	I2s:             {"i2s", operandNone, "I", "I", I2s, 0},
	Lcmp:            {"lcmp", operandNone, "JJ", "I", Lcmp, 0},
	Fcmpl:           {"fcmpl", operandNone, "FF", "I", Fcmpl, 0},
	Fcmpg:           {"fcmpg", operandNone, "FF", "I", Fcmpg, 0},
	Dcmpl:           {"dcmpl", operandNone, "DD", "I", Dcmpl, 0},
	Dcmpg:           {"dcmpg", operandNone, "DD", "I", Dcmpg, 0},
	Ifeq:            {"ifeq", operandBranch, "I", "", Ifeq, 0},
	Ifne:            {"ifne", operandBranch, "I", "", Ifne, 0},
	Iflt:            {"iflt", operandBranch, "I", "", Iflt, 0},
	Ifge:            {"ifge", operandBranch, "I", "", Ifge, 0},
	Ifgt:            {"ifgt", operandBranch, "I", "", Ifgt, 0},
	Ifle:            {"ifle", operandBranch, "I", "", Ifle, 0},
	IfIcmpeq:        {"if_icmpeq", operandBranch, "II", "", IfIcmpeq, 0},
	IfIcmpne:        {"if_icmpne", operandBranch, "II", "", IfIcmpne, 0},
	IfIcmplt:        {"if_icmplt", operandBranch, "II", "", IfIcmplt, 0},
	IfIcmpge:        {"if_icmpge", operandBranch, "II", "", IfIcmpge, 0},
	IfIcmpgt:        {"if_icmpgt", operandBranch, "II", "", IfIcmpgt, 0},
	IfIcmple:        {"if_icmple", operandBranch, "II", "", IfIcmple, 0},
	IfAcmpeq:        {"if_acmpeq", operandBranch, "AA", "", IfAcmpeq, 0},
	IfAcmpne:        {"if_acmpne", operandBranch, "AA", "", IfAcmpne, 0},
	Goto:            {"goto", operandBranch, "", "", Goto, 0},
	Jsr:             {"jsr", operandBranch, "", "R", Jsr, 0},
	Ret:             {"ret", operandLocal, "", "", Ret, 0},
	Tableswitch:     {"tableswitch", operandSwitch, "I", "", Lookupswitch, 0},
	Lookupswitch:    {"lookupswitch", operandSwitch, "I", "", Lookupswitch, 0},
	Ireturn:         {"ireturn", operandNone, "I", "", Ireturn, 0},
	Lreturn:         {"lreturn", operandNone, "J", "", Lreturn, 0},
	Freturn:         {"freturn", operandNone, "F", "", Freturn, 0},
	Dreturn:         {"dreturn", operandNone, "D", "", Dreturn, 0},
	Areturn:         {"areturn", operandNone, "A", "", Areturn, 0},
	Return:          {"return", operandNone, "", "", Return, 0},
	Getstatic:       {"getstatic", operandPool, "", "", Getstatic, 0},
	Putstatic:       {"putstatic", operandPool, "", "", Putstatic, 0},
	Getfield:        {"getfield", operandPool, "", "", Getfield, 0},
	Putfield:        {"putfield", operandPool, "", "", Putfield, 0},
	Invokevirtual:   {"invokevirtual", operandPool, "", "", Invokevirtual, 0},
	Invokespecial:   {"invokespecial", operandPool, "", "", Invokespecial, 0},
	Invokestatic:    {"invokestatic", operandPool, "", "", Invokestatic, 0},
	Invokeinterface: {"invokeinterface", operandPoolPadded, "", "", Invokeinterface, 0},
	Invokedynamic:   {"invokedynamic", operandPoolPadded, "", "", Invokedynamic, 0},
	New:             {"new", operandPool, "", "A", New, 0},
	Newarray:        {"newarray", operandByte, "I", "A", Newarray, 0},
	Anewarray:       {"anewarray", operandPool, "I", "A", Anewarray, 0},
	Arraylength:     {"arraylength", operandNone, "A", "I", Arraylength, 0},
	Athrow:          {"athrow", operandNone, "A", "", Athrow, 0},
	Checkcast:       {"checkcast", operandPool, "A", "A", Checkcast, 0},
	Instanceof:      {"instanceof", operandPool, "A", "I", Instanceof, 0},
	Monitorenter:    {"monitorenter", operandNone, "A", "", Monitorenter, 0},
	Monitorexit:     {"monitorexit", operandNone, "A", "", Monitorexit, 0},
	Wide:            {"wide", operandWide, "", "", Wide, 0},
	Multianewarray:  {"multianewarray", operandDimensions, "", "", Multianewarray, 0},
	Ifnull:          {"ifnull", operandBranch, "A", "", Ifnull, 0},
	Ifnonnull:       {"ifnonnull", operandBranch, "A", "", Ifnonnull, 0},
	GotoW:           {"goto_w", operandFarBranch, "", "", Goto, 0},
	JsrW:            {"jsr_w", operandFarBranch, "", "R", Jsr, 0},
}
