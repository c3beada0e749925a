;;; Debugs the current buffer's file with dap-mode's own commands, and prints what it sees.  -*- lexical-binding: t -*-

(defun session-await (done)
  (while (not (funcall done))
    (accept-process-output nil 0.05)))

(defun session-await-line (line)
  (session-await (lambda ()
                   (when-let* ((session (dap--cur-session))
                               (frame (dap--debug-session-active-frame session)))
                     (= line (gethash "line" frame)))))
  (princ (format "stopped at line %d\n" line)))

(dap-mode 1)
(search-forward "int total")
(dap-breakpoint-add)
(dap-debug (copy-tree (cdr (assoc "jdbg: this file" dap-debug-template-configurations))))
(session-await-line 5)

(let ((session (dap--cur-session)) shown)
  (advice-add 'dap-overlays--display-interactive-eval-result :override (lambda (value &rest _) (setq shown value)))
  (dap-eval "price * cups")
  (session-await (lambda () shown))
  (princ (format "price * cups is %s\n" shown))

  (dap-next session)
  (session-await-line 6)
  (dap-continue session (dap--debug-session-thread-id session))
  (session-await (lambda () (not (dap--session-running session))))
  (princ (with-current-buffer (dap--debug-session-output-buffer session) (buffer-string))))
