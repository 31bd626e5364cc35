; Generated from the examples of the rule float.nan_operand. Expected: unsat.
; (fmul x:16 0xfc01:16)
;   = 0x7e00:16
(set-option :produce-models true)
(set-logic QF_BVFP)
(declare-const t2 (_ BitVec 16)) ; x
(define-fun t3 () (_ BitVec 16) (_ bv64513 16))
(declare-const t4 (_ BitVec 16))
(assert (let ((r (fp.mul RNE ((_ to_fp 5 11) t2) ((_ to_fp 5 11) t3)))) (ite (fp.isNaN r) (= t4 (_ bv32256 16)) (= ((_ to_fp 5 11) t4) r))))
(define-fun t5 () (_ BitVec 16) (_ bv32256 16))
(define-fun t6 () Bool (= t4 t5))
(define-fun t7 () Bool (not t6))
(assert t7)
(check-sat)
