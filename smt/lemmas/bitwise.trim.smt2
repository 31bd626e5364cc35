; Generated from the examples of the rule bitwise.trim. Expected: unsat.
; (and (zext.6 x:3) y:6)
;   = (concat 0x0:3 (and x.0 (bits[0..3] y.1)))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 3)) ; x
(define-fun t3 () (_ BitVec 3) (_ bv0 3))
(define-fun t4 () (_ BitVec 6) (concat t3 t2))
(declare-const t5 (_ BitVec 6)) ; y
(define-fun t6 () (_ BitVec 6) (bvand t4 t5))
(define-fun t7 () (_ BitVec 3) ((_ extract 2 0) t5))
(define-fun t8 () (_ BitVec 3) (bvand t2 t7))
(define-fun t9 () (_ BitVec 6) (concat t3 t8))
(define-fun t10 () Bool (= t6 t9))
(define-fun t11 () Bool (not t10))
(assert t11)
(check-sat)
