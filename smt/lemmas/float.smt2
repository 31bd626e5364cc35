; Floats of eight bits, and a format that is just wide enough for `narrow_operation`. Like the terms' operations, those
; of SMT-LIB give only one NaN.
(define-sort Small () (_ FloatingPoint 4 4))
(define-sort Wide () (_ FloatingPoint 7 10))
(declare-const f Small) (declare-const g Small) (declare-const h Small) (declare-const big Wide)
; Any two of the five ways to round. Only the wide format is rounded to a whole number, which older Z3 can do only if the
; significand is longer than the exponent.
(define-fun rounding ((way Word)) RoundingMode
  (ite (= way zero) RNE (ite (= way one) RNA (ite (= way ones) RTP (ite (= way width) RTN RTZ)))))
(define-fun mode () RoundingMode (rounding j))
(define-fun other-mode () RoundingMode (rounding k))
(define-fun nan () Small (_ NaN 4 4))
(define-fun unit () Small ((_ to_fp 4 4) RNE 1.0))
(define-fun widened ((v Small)) Wide ((_ to_fp 7 10) RNE v))
(define-fun narrowed ((v Wide)) Small ((_ to_fp 4 4) RNE v))
(define-fun of-int ((v Integer)) Small ((_ to_fp 4 4) RNE v))
(define-fun scaled ((v Small) (w Small)) Small (ite first (fp.mul RNE v w) (fp.div RNE v w)))
(define-fun arithmetic ((v Small) (w Small)) Small (ite second (fp.add RNE v w) (scaled v w)))

(define-fun float.any_nan () Bool (= (ite (fp.isNaN f) nan f) f))
(define-fun float.nan_operand () Bool
  (=> (fp.isNaN g) (= nan (arithmetic f g) (arithmetic g f) (fp.sqrt RNE g) (narrowed (fp.roundToIntegral mode (widened g)))
                          (fp.fma RNE f g h) (fp.fma RNE f h g) (narrowed (widened g)))))
(define-fun float.nan_result () Bool (and
  (= (fp.isNaN f) (fp.isNaN (widened f)))
  (= (fp.isNaN big) (fp.isNaN (narrowed big)) (fp.isNaN (fp.roundToIntegral mode big)))
  (not (fp.isNaN (of-int (number x))))))
(define-fun float.identity () Bool (and
  (= f (scaled f unit) (fp.add RNE f (_ -zero 4 4)))
  (= (fp.fma RNE f unit g) (fp.add RNE f g)) (= (fp.fma RNE f g (_ -zero 4 4)) (fp.mul RNE f g))))
(define-fun float.sign.1 () Bool (and
  (= (fp.neg (scaled f g)) (scaled (fp.neg f) g) (scaled f (fp.neg g)))
  (= (narrowed (fp.neg big)) (fp.neg (narrowed big))) (= (widened (fp.neg f)) (fp.neg (widened f)))))
(define-fun float.sign.2 () Bool (= (fp.fma RNE (fp.neg f) (fp.neg g) h) (fp.fma RNE f g h)))
(declare-const g-bits (_ BitVec 8)) (declare-const h-bits (_ BitVec 8))
(define-fun is-power ((bits (_ BitVec 8))) Bool
  (let ((exponent ((_ extract 6 3) bits)) (fraction ((_ extract 2 0) bits)))
    (ite (= exponent #x0) (or (= fraction #b001) (= fraction #b010) (= fraction #b100))
         (and (distinct exponent #xf) (= fraction #b000)))))
(define-fun float.reciprocal () Bool
  (=> (and (= g ((_ to_fp 4 4) g-bits)) (= h ((_ to_fp 4 4) h-bits)) (is-power g-bits) (is-power h-bits)
           (= h (fp.div RNE unit g)))
      (= (fp.div RNE f g) (fp.mul RNE f h))))
(define-fun float.double () Bool (= (fp.add RNE f f) (fp.mul RNE f ((_ to_fp 4 4) RNE 2.0))))
(define-fun float.sign_of_conversion () Bool (and
  (= (narrowed (fp.abs big)) (fp.abs (narrowed big))) (= (narrowed (fp.neg big)) (fp.neg (narrowed big)))
  (= (widened (fp.abs f)) (fp.abs (widened f))) (= (widened (fp.neg f)) (fp.neg (widened f)))))
(define-fun float.round_trip () Bool (and
  (= (narrowed (widened f)) f)
  (= ((_ to_fp 3 3) RNE (widened f)) ((_ to_fp 3 3) RNE f))
  (= (fp.roundToIntegral mode ((_ to_fp 8 12) RNE big)) ((_ to_fp 8 12) RNE (fp.roundToIntegral mode big)))))
(define-fun float.narrow_operation.1 () Bool (= (narrowed (fp.add RNE (widened f) (widened g))) (fp.add RNE f g)))
(define-fun float.narrow_operation.2 () Bool (= (narrowed (fp.mul RNE (widened f) (widened g))) (fp.mul RNE f g)))
(define-fun float.narrow_operation.3 () Bool (= (narrowed (fp.div RNE (widened f) (widened g))) (fp.div RNE f g)))
(define-fun float.narrow_operation.4 () Bool (= (narrowed (fp.sqrt RNE (widened f))) (fp.sqrt RNE f)))
(define-fun float.narrow_int () Bool (and
  (= (of-int (integer x)) ((_ to_fp 4 4) RNE x)) (= (of-int (natural x)) ((_ to_fp_unsigned 4 4) RNE x))))
; Both integers fit in the precision, of four bits.
(define-fun are-exact () Bool (and (within x #b110000 #b011111) (within y #b110000 #b011111)))
(define-fun float.exact_ints.1 () Bool
  (=> are-exact (and (= (fp.add RNE (of-int (integer x)) (of-int (integer y))) (of-int (bvadd (integer x) (integer y))))
                     (= (widened (of-int (integer x))) ((_ to_fp 7 10) RNE x))
                     (= ((_ fp.to_sbv 6) RTZ (of-int (integer x))) x))))
(define-fun float.exact_ints.2 () Bool
  (=> (and are-exact (or (and (bvsge x zero) (bvsge y zero)) (and (distinct x zero) (distinct y zero))))
      (= (fp.mul RNE (of-int (integer x)) (of-int (integer y))) (of-int (bvmul (integer x) (integer y))))))
(define-fun float.already_whole () Bool (and
  (= (fp.roundToIntegral mode (fp.roundToIntegral other-mode big)) (fp.roundToIntegral other-mode big))
  (let ((whole ((_ to_fp 7 10) RNE (concat x y)))) (= (fp.roundToIntegral mode whole) whole))))
