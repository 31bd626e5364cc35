; Generated from the examples of the rule divide.signed_as_unsigned. Expected: unsat.
; (srem (zext.4 x:3) (zext.4 y:3))
;   = (concat 0x0:1 (urem x.0 y.1))
(set-option :produce-models true)
(set-logic QF_BV)
(define-fun t0 () Bool false)
(declare-const t2 (_ BitVec 3)) ; x
(define-fun t3 () (_ BitVec 4) (concat (ite t0 #b1 #b0) t2))
(declare-const t4 (_ BitVec 3)) ; y
(define-fun t5 () (_ BitVec 4) (concat (ite t0 #b1 #b0) t4))
(define-fun t6 () (_ BitVec 4) (bvsrem t3 t5))
(define-fun t7 () (_ BitVec 3) (bvurem t2 t4))
(define-fun t8 () (_ BitVec 4) (concat (ite t0 #b1 #b0) t7))
(define-fun t9 () Bool (= t6 t8))
(define-fun t10 () Bool (not t9))
(assert t10)
(check-sat)
