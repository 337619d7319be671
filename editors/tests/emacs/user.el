;;; user.el --- What a user does, for Emacs in batch mode  -*- lexical-binding: t -*-

(require 'flymake)

(defun user-open (file)
  (switch-to-buffer (find-file-noselect file))
  ;; `eglot-ensure' waits for the end of a command, and batch mode has no command loop.
  (run-hooks 'post-command-hook))

(defun user-print-findings (count)
  "Wait for COUNT findings, and print each as its marked text and its message."
  (let ((deadline (+ (float-time) (string-to-number (getenv "PATIENCE_SECONDS")))))
    (while (/= (length (flymake-diagnostics)) count)
      (when (> (float-time) deadline)
        (error "Expected %d findings, but there are %d" count (length (flymake-diagnostics))))
      ;; Batch mode is never idle, and Eglot and Flymake work from idle timers.
      (mapc #'timer-event-handler (copy-sequence timer-idle-list))
      (accept-process-output nil 0.05)))
  (dolist (finding (flymake-diagnostics))
    (princ (format "%s: %s\n"
                   (buffer-substring (flymake-diagnostic-beg finding) (flymake-diagnostic-end finding))
                   (flymake-diagnostic-text finding)))))
