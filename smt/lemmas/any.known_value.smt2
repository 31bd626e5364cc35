; Generated from the examples of the rule any.known_value. Expected: unsat.
; (bits.0.2 (add (concat p:4 0:2) (mul i:6 12:6)))
;   = 0x0:2
(set-option :produce-models true)
(set-logic QF_BV)
(declare-const t2 (_ BitVec 4)) ; p
(define-fun t3 () (_ BitVec 2) (_ bv0 2))
(define-fun t4 () (_ BitVec 6) (concat t2 t3))
(declare-const t5 (_ BitVec 6)) ; i
(define-fun t6 () (_ BitVec 6) (_ bv12 6))
(define-fun t7 () (_ BitVec 6) (bvmul t5 t6))
(define-fun t8 () (_ BitVec 6) (bvadd t4 t7))
(define-fun t9 () (_ BitVec 2) ((_ extract 1 0) t8))
(define-fun t10 () Bool (= t9 t3))
(define-fun t11 () Bool (not t10))
(assert t11)
(check-sat)
