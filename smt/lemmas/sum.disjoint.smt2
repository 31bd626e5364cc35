; Generated from the examples of the rule sum.disjoint. Expected: unsat.
; (add (shl x:4 2:4) (zext.4 y:2))
;   = (concat (bits[0..2] x.0) y.1)
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; x
(define-fun t3 () (_ BitVec 4) (_ bv2 4))
(define-fun t4 () (_ BitVec 4) (bvshl t2 t3))
(declare-const t5 (_ BitVec 2)) ; y
(define-fun t6 () (_ BitVec 2) (_ bv0 2))
(define-fun t7 () (_ BitVec 4) (concat t6 t5))
(define-fun t8 () (_ BitVec 4) (bvadd t4 t7))
(define-fun t9 () (_ BitVec 2) ((_ extract 1 0) t2))
(define-fun t10 () (_ BitVec 4) (concat t9 t5))
(define-fun t11 () Bool (= t8 t10))
(define-fun t12 () Bool (not t11))
(assert t12)
(check-sat)
