; Generated from the examples of the rule divide.trivial. Expected: unsat.
; (urem (zext.4 x:2) (or y:4 4:4))
;   = (concat 0x0:2 x.0)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 2)) ; x
(define-fun t3 () (_ BitVec 2) (_ bv0 2))
(define-fun t4 () (_ BitVec 4) (concat t3 t2))
(declare-const t5 (_ BitVec 4)) ; y
(define-fun t6 () (_ BitVec 4) (_ bv4 4))
(define-fun t7 () (_ BitVec 4) (bvor t5 t6))
(define-fun t8 () (_ BitVec 4) (bvurem t4 t7))
(define-fun t9 () Bool (= t8 t4))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
