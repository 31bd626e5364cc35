; Generated from the examples of the rule bitwise.de_morgan. Expected: unsat.
; (or (not x:4) (not y:4))
;   = (not (and x.0 y.1))
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(define-fun t3 () (_ BitVec 4) (bvnot t2))
(declare-const t4 (_ BitVec 4)) ; y
(define-fun t5 () (_ BitVec 4) (bvnot t4))
(define-fun t6 () (_ BitVec 4) (bvor t3 t5))
(define-fun t7 () (_ BitVec 4) (bvand t2 t4))
(define-fun t8 () (_ BitVec 4) (bvnot t7))
(define-fun t9 () Bool (= t6 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
